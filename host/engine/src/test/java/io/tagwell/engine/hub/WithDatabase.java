package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.history.StoreStatus;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A rig, and a real database for its history, with the fewest connections that are allowed. */
abstract class WithDatabase {
    static final HistorianSettings EMBEDDED = HubSettings.DEFAULTS.historian();

    static Postgres server;

    final Rig rig = new Rig(1);
    String database;

    @BeforeAll
    static void startServer() throws IOException {
        server = Postgres.startForHistory();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void makeDatabase() throws Exception {
        database = server.newDatabase();
    }

    @AfterEach
    void close() throws IOException {
        rig.close();
    }

    static HistorianSettings in(String database, String password) {
        return HubSettings.parse("""
                        {"Historian": {"Type": "timescaledb", "Host": "%s", "Port": %d, "Database": "%s",
                                       "Username": "%s", "Password": "%s", "MaxOpenConnections": 7}}""".formatted(Postgres.HOST, server.port(), database, Postgres.USER, password))
                .historian();
    }

    static HistorianSettings in(String database) {
        return in(database, Postgres.PASSWORD);
    }

    void startInDatabase() throws IOException {
        rig.historian = in(database);
        rig.start();
    }

    void want(HistorianSettings settings) {
        rig.historian = settings;
        rig.apply();
    }

    StoreStatus status() {
        return rig.engine.stores().status();
    }

    void awaitCopy(String state) {
        eventually(() -> status().copy() != null && status().copy().state().equals(state));
    }

    void switchTo(HistorianSettings settings) {
        want(settings);
        awaitCopy("Done");
        assertThat(status().type()).isEqualTo(settings.type().label());
    }

    void awaitFault(boolean present) {
        eventually(() -> rig.engine.historian().fault().isPresent() == present);
    }

    /** A device whose clock stands still: each is a version of one sample, so one that is fed twice shows. */
    void publishVersions(int from, int to) throws IOException {
        for (int n = from; n < to; n++) {
            rig.publish("stuck", "{\"ts\":1700000000,\"n\":" + n % 2 + "}");
        }
    }

    void assertVersions(int count) throws IOException {
        assertThat(rig.history("stuck", "n", true))
                .isEqualTo(IntStream.range(0, count).mapToObj(n -> "" + n % 2).toList());
    }

    /** Has another hub make the tables, and hands them over. */
    void makeEmptyTables() throws Exception {
        try (Rig other = new Rig(2)) {
            other.historian = in(database);
            other.start().engine.seal();
        }
        server.execute(database, "update tagwell.store set hub = null");
    }
}
