package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.jwt.SignedJWT;
import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.Reply;
import io.tagwell.http.Transport;
import io.tagwell.http.Url;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAPublicKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Trades the user's key for the ingest host and a token that is good there, and renews them. Thread-safe. */
@SuppressWarnings("JavaUtilDate") // The JOSE library's type for times.
final class SignIn {
    private static final Duration JWT_LIFE = Duration.ofMinutes(50);
    private static final Duration ASSUMED_TOKEN_LIFE = Duration.ofMinutes(10);

    record Access(Url ingest, String token, Instant renewAt) {}

    private final Transport transport;
    private final Url control;
    private final RSAPrivateCrtKey key;
    private final String subject;
    private @Nullable Access access;

    SignIn(Settings settings, PluginContext context, Transport transport) throws SetupException {
        this.transport = transport;
        Account account = Account.parse(settings.get(Keys.ACCOUNT));
        control = Url.parse(settings.given(Keys.URL).orElse("https://" + account.host()));
        subject = account.claim() + "." + settings.get(Keys.USER).strip().toUpperCase(Locale.ROOT);
        if (!(context.privateKey(
                        settings.get(Keys.PRIVATE_KEY),
                        settings.find(Keys.PASSPHRASE).orElse(null))
                instanceof RSAPrivateCrtKey rsa)) {
            throw new SetupException("PrivateKey must be an RSA key");
        }
        key = rsa;
    }

    synchronized Access access() throws SetupException, UnavailableException {
        if (access == null || Instant.now().isAfter(access.renewAt())) {
            String bearer = "Bearer " + jwt();
            Map<String, String> discovery =
                    Map.of("Authorization", bearer, "X-Snowflake-Authorization-Token-Type", "KEYPAIR_JWT");
            // The name may come with underscores, which its certificate does not have.
            String host = ask("GET", "/v2/streaming/hostname", discovery, null, "hostname")
                    .replace('_', '-')
                    .replaceFirst("^https://", "");
            if (!host.matches("[A-Za-z0-9.-]+(:\\d{1,5})?")) {
                throw new UnavailableException(control + " did not answer with the name of an ingest host");
            }
            String form = "grant_type=" + URLEncoder.encode("urn:ietf:params:oauth:grant-type:jwt-bearer", UTF_8)
                    + "&scope=" + URLEncoder.encode(host, UTF_8);
            String token = ask(
                    "POST",
                    "/oauth/token",
                    Map.of("Authorization", bearer, "Content-Type", "application/x-www-form-urlencoded"),
                    form.getBytes(UTF_8),
                    "token");
            Url alike = Url.parse(control.uri().getScheme() + "://" + host);
            access = new Access(alike.isExposed() ? Url.parse("https://" + host) : alike, token, renewalOf(token));
        }
        return access;
    }

    synchronized void discard(Access refused) {
        if (refused.equals(access)) {
            access = null;
        }
    }

    /** The answer is a JSON object by the reference and bare text by the tutorial. */
    private String ask(String method, String path, Map<String, String> headers, byte @Nullable [] body, String field)
            throws SetupException, UnavailableException {
        Url url = control.with(path);
        Reply reply = transport.send(method, url, headers, body);
        if (reply.isPassing()) {
            throw new UnavailableException(reply.describe(url));
        }
        if (!reply.isSuccess()) {
            throw new SetupException("Snowflake does not sign in " + subject + " with the key " + fingerprint() + ". "
                    + reply.describe(url));
        }
        String text = reply.body().strip();
        try {
            return text.startsWith("{")
                    ? Objects.toString(JSONObjectUtils.parse(text).get(field), "")
                    : text;
        } catch (ParseException e) {
            throw new UnavailableException(url + " answered with broken JSON");
        }
    }

    private static Instant renewalOf(String token) {
        Instant now = Instant.now();
        try {
            Date expiry = JWTParser.parse(token).getJWTClaimsSet().getExpirationTime();
            return expiry == null
                    ? now.plus(ASSUMED_TOKEN_LIFE)
                    : now.plus(Duration.between(now, expiry.toInstant())
                            .multipliedBy(4)
                            .dividedBy(5));
        } catch (ParseException opaque) {
            return now.plus(ASSUMED_TOKEN_LIFE);
        }
    }

    private String jwt() throws SetupException {
        Instant now = Instant.now();
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.RS256),
                new JWTClaimsSet.Builder()
                        .issuer(subject + "." + fingerprint())
                        .subject(subject)
                        .issueTime(Date.from(now))
                        .expirationTime(Date.from(now.plus(JWT_LIFE)))
                        .build());
        try {
            jwt.sign(new RSASSASigner(key));
        } catch (JOSEException | IllegalArgumentException e) {
            throw new SetupException("PrivateKey cannot sign: " + e.getMessage(), e);
        }
        return jwt.serialize();
    }

    /** As {@code DESC USER} shows it. */
    private String fingerprint() throws SetupException {
        try {
            byte[] publicKey = KeyFactory.getInstance("RSA")
                    .generatePublic(new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent()))
                    .getEncoded();
            return "SHA256:"
                    + Base64.getEncoder()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(publicKey));
        } catch (GeneralSecurityException e) {
            throw new SetupException("PrivateKey has no usable public key: " + e.getMessage(), e);
        }
    }
}
