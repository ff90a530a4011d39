package io.tagwell.plugin.kafka.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.jspecify.annotations.Nullable;

/** Passes a mechanism's questions to the destination's {@link SaslSession}. The client makes it by reflection. */
public final class SaslCallbacks implements AuthenticateCallbackHandler {
    /** The client's property that holds the session. */
    static final String SESSION = "tagwell.sasl";

    private @Nullable SaslSession session;

    @Override
    public void configure(Map<String, ?> properties, String mechanism, List<AppConfigurationEntry> jaas) {
        session = (SaslSession) properties.get(SESSION);
    }

    @Override
    public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            requireNonNull(session).answer(callback);
        }
    }

    @Override
    public void close() {}
}
