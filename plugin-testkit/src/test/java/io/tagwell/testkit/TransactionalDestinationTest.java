package io.tagwell.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.h2.Driver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionalDestinationTest extends DestinationContract {
    private final String url = "jdbc:h2:mem:" + UUID.randomUUID();
    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private final AtomicInteger commits = new AtomicInteger();
    private Connection reader;
    private volatile boolean down;
    private volatile int lostCommit;
    private volatile boolean lostCommitApplies;

    @BeforeEach
    void createTables() throws SQLException {
        reader = new Driver().connect(url, new Properties());
        try (Statement sql = reader.createStatement()) {
            sql.execute("CREATE TABLE readings (id BIGINT GENERATED ALWAYS AS IDENTITY, name VARCHAR, n BIGINT)");
            sql.execute("CREATE TABLE lanes (id VARCHAR(36) PRIMARY KEY, place CHAR(42))");
        }
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        reader.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachRowLandsOnceThoughTheConnectionIsLostDuringACommit(boolean applied) throws Exception {
        lostCommit = 2;
        lostCommitApplies = applied;
        try (TestHost host = new TestHost(factory(), config(), patience(), this::mayOutlive)) {
            List<PlacedRow> rows = host.lane()
                    .place(LongStream.rangeClosed(1, 35).mapToObj(this::row).toList());
            assertThatThrownBy(() -> host.deliver(rows)).hasMessage("Connection reset");
            assertThat(landed()).hasSize(applied ? 20 : 10);
            host.deliver(rows);
        }
        assertThat(landed()).isEqualTo(LongStream.rangeClosed(1, 35).boxed().toList());
    }

    private Connection connect(String address) throws SQLException {
        if (down) {
            throw new SQLException("Connection refused");
        }
        Connection real = new Driver().connect(address, new Properties());
        connections.add(real);
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit") && commits.incrementAndGet() == lostCommit) {
                        if (lostCommitApplies) {
                            real.commit();
                        }
                        real.close();
                        throw new SQLException("Connection reset");
                    }
                    if (real.isClosed() && !method.getName().equals("close")) {
                        throw new SQLException("Connection closed");
                    }
                    return method.invoke(real, arguments);
                });
    }

    @Override
    protected DestinationFactory factory() {
        return new LedgerFactory(this::connect);
    }

    @Override
    protected String config() {
        return "{'Url': '" + url + "', 'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': 'plant/#'}}}";
    }

    @Override
    protected List<Long> landed() throws SQLException {
        List<Long> numbers = new ArrayList<>();
        try (Statement sql = reader.createStatement();
                ResultSet rows = sql.executeQuery("SELECT n FROM readings WHERE name = 'oven' ORDER BY id")) {
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
        }
        return numbers;
    }

    @Override
    protected void beginOutage() throws SQLException {
        down = true;
        for (Connection connection : connections) {
            connection.close();
        }
    }

    @Override
    protected void endOutage() {
        down = false;
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of("many"))));
    }

    @Override
    protected boolean commitsPositions() {
        return true;
    }
}
