package io.tagwell.store.history.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.plugin.sql.fixture.Postgres;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryBackup;
import io.tagwell.store.history.HistoryContract;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class PostgresContractTest extends HistoryContract {
    private static Postgres server;

    private final TestWriter writer = new TestWriter("hub");
    private final PostgresSettings settings = newDatabase();

    @BeforeAll
    static void startServer() throws IOException {
        server = Postgres.startForHistory();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    private static PostgresSettings newDatabase() {
        try {
            return TestWriter.settings(server.port(), server.newDatabase());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected History open() throws IOException {
        PostgresHistory history = PostgresHistory.open(settings, writer, 64 << 10);
        assertThat(history.server().compresses()).isEqualTo(Postgres.TIMESCALE);
        return history;
    }

    @Override
    protected History restore(HistoryBackup backup) throws IOException {
        PostgresSettings other = newDatabase();
        Map<String, Snapshot.Part> parts =
                backup.parts().stream().collect(Collectors.toMap(Snapshot.Part::name, part -> part));
        assertThat(TableBackup.restore(other, writer, name -> parts.get(name).open()))
                .isTrue();
        return PostgresHistory.open(other, writer, 64 << 10);
    }
}
