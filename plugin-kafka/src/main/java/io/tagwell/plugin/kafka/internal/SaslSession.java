package io.tagwell.plugin.kafka.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.http.AccessTokens;
import io.tagwell.http.Transport;
import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.auth.SaslExtensionsCallback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClient;
import org.apache.kafka.common.security.scram.internals.ScramSaslClient;
import org.jspecify.annotations.Nullable;

/** One destination's sign-in: its credentials, and its mechanism, which the JVM knows of only while this is open. */
final class SaslSession implements AutoCloseable {
    private static final Duration TOKEN_TIMEOUT = Duration.ofSeconds(10);

    private final SignIn signIn;
    private final Provider provider;
    private final @Nullable Transport transport;
    private final @Nullable AccessTokens tokens;
    private volatile @Nullable Exception tokenFailure;

    SaslSession(SignIn signIn, SSLContext tls) {
        this.signIn = signIn;
        if (signIn instanceof SignIn.Token token) {
            transport = new Transport(tls, TOKEN_TIMEOUT);
            tokens = new AccessTokens(token.grant(), transport);
        } else {
            transport = null;
            tokens = null;
        }
        provider = new MechanismProvider(signIn.mechanism());
        // Ahead of any that another bundle's copy of the client has left behind.
        Security.insertProviderAt(provider, 1);
    }

    Map<String, Object> clientProperties() {
        return Map.of(
                "sasl.mechanism",
                signIn.mechanism(),
                "sasl.jaas.config",
                NoLogin.class.getName() + " required;",
                "sasl.login.class",
                NoLogin.class,
                "sasl.client.callback.handler.class",
                SaslCallbacks.class,
                SaslCallbacks.SESSION,
                this);
    }

    /** Why the last token could not be had. The client reports only that the sign-in failed. */
    Optional<Exception> tokenFailure() {
        return Optional.ofNullable(tokenFailure);
    }

    void answer(Callback callback) throws IOException, UnsupportedCallbackException {
        if (callback instanceof NameCallback name && signIn instanceof SignIn.Password given) {
            name.setName(given.user());
        } else if (callback instanceof PasswordCallback password && signIn instanceof SignIn.Password given) {
            password.setPassword(given.password().toCharArray());
        } else if (callback instanceof OAuthBearerTokenCallback token) {
            token.token(new BearerToken(token()));
        } else if (callback instanceof SaslExtensionsCallback extensions && signIn instanceof SignIn.Token given) {
            extensions.extensions(new SaslExtensions(given.extensions()));
        } else {
            throw new UnsupportedCallbackException(callback);
        }
    }

    private String token() throws IOException {
        try {
            String token = requireNonNull(tokens).current();
            tokenFailure = null;
            return token;
        } catch (SetupException | UnavailableException e) {
            tokenFailure = e;
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        Security.removeProvider(provider.getName());
        if (transport != null) {
            transport.close();
        }
    }

    /** A client only sends the value. The rest is for brokers, and for the renewal that {@link NoLogin} leaves out. */
    private static final class BearerToken implements OAuthBearerToken {
        private final String value;

        BearerToken(String value) {
            this.value = value;
        }

        @Override
        public String value() {
            return value;
        }

        @Override
        public Set<String> scope() {
            return Set.of();
        }

        @Override
        public long lifetimeMs() {
            return Long.MAX_VALUE;
        }

        @Override
        public String principalName() {
            return "tagwell";
        }

        @Override
        public @Nullable Long startTimeMs() {
            return null;
        }
    }

    private static final class MechanismProvider extends Provider {
        private static final long serialVersionUID = 1;

        MechanismProvider(String mechanism) {
            super("Tagwell Kafka " + UUID.randomUUID(), "1", "SASL for one Kafka destination");
            putService(
                    new Provider.Service(this, "SaslClientFactory", mechanism, Mechanisms.class.getName(), null, null) {
                        @Override
                        public Object newInstance(@Nullable Object parameter) {
                            return new Mechanisms(mechanism);
                        }
                    });
        }
    }

    /** Serves this revision of the bundle alone. Where it gives null the JDK asks on, and it has PLAIN itself. */
    private record Mechanisms(String mechanism) implements SaslClientFactory {
        @Override
        public @Nullable SaslClient createSaslClient(
                String[] names,
                String user,
                String protocol,
                String host,
                Map<String, ?> properties,
                CallbackHandler handler)
                throws SaslException {
            if (!(handler instanceof SaslCallbacks ours) || mechanism.equals("PLAIN")) {
                return null;
            }
            return mechanism.equals("OAUTHBEARER")
                    ? new OAuthBearerSaslClient(ours)
                    : new ScramSaslClient.ScramSaslClientFactory()
                            .createSaslClient(names, user, protocol, host, properties, ours);
        }

        @Override
        public String[] getMechanismNames(Map<String, ?> properties) {
            return new String[] {mechanism};
        }
    }
}
