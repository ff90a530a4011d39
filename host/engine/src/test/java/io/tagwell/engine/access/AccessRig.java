package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.engine.access.SignIn.Refused;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Access in a real folder, under a clock that a test moves. */
final class AccessRig implements AutoCloseable {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();

    final List<String> events = new CopyOnWriteArrayList<>();
    final Path home;
    volatile Instant now = Instant.parse("2026-03-01T06:00:00Z");
    Access access;

    AccessRig(Path home) throws IOException {
        this.home = home;
        access = open();
    }

    static ClientDraft rights(List<String> publish, List<String> subscribe) {
        return new ClientDraft(null, null, publish, subscribe, null);
    }

    static ClientDraft enabled(boolean enabled) {
        return new ClientDraft(null, null, null, null, enabled);
    }

    Clients clients() {
        return access.clients();
    }

    /** Makes a client that may do everything, and gives its secret. */
    String add(String id, @Nullable String secret) throws IOException {
        return clients().create(id, secret, rights(List.of("#"), List.of("#"))).secret();
    }

    SignIn signIn(String id, String password) {
        return signIn(id, password, HERE);
    }

    SignIn signIn(String id, String password, InetAddress address) {
        return access.authenticate(id, password.getBytes(UTF_8), address)
                .toCompletableFuture()
                .join();
    }

    Principal principal(String id, String password) {
        SignIn outcome = signIn(id, password);
        assertThat(outcome).isNotInstanceOf(Refused.class);
        return (Principal) outcome;
    }

    void restart() throws IOException {
        close();
        access = open();
    }

    @Override
    public void close() {
        access.close();
    }

    private Access open() throws IOException {
        return Access.open(
                home,
                new LocalDisk(),
                HubSettings.DEFAULTS,
                (kind, severity, subject, message) -> events.add(kind + " " + subject + " " + message),
                ((InstantSource) () -> now).withZone(ZoneOffset.UTC),
                1000);
    }
}
