package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The search for a bad row, with transactions that behave as those of SQL Server and its driver do. */
class SqlServerRollbackTest {
    private static final int FAILED_CONVERSION = 245;
    private static final int TOO_LONG = 2628;
    private static final String CONFIG = """
            {"ConnectionString": "Server=localhost",
             "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "#", "Table": "samples"}}}""";

    private final List<Object> committed = new ArrayList<>();
    private final List<Object> uncommitted = new ArrayList<>();
    private int transactionCount;
    private int saved;

    @ParameterizedTest
    @ValueSource(ints = {FAILED_CONVERSION, TOO_LONG})
    void theRowsBeforeABadOneLandWhetherOrNotItEndsTheTransaction(int error) throws Exception {
        Batch batch = TestLane.of(
                        Setups.destination(new SqlDestinationFactory.ForSqlServer(), CONFIG),
                        TestType.named("urn:demo:None"))
                .batch(IntStream.range(0, 5)
                        .mapToObj(at -> Cases.sample("a", at, "x", Value.of(at)))
                        .toArray(RowContent[]::new));
        List<Transaction.Entry> entries = IntStream.range(0, batch.size())
                .mapToObj(at -> new Transaction.Entry(at, List.of(new Line(batch.row(at), at, new Object[0]))))
                .toList();

        try (Connection answers = DatabaseServer.connectTo("jdbc:h2:mem:")) {
            Database database = new SqlServerDatabase(connection(answers), Duration.ofHours(1));
            WriteResult result = new Transaction(database, null, batch, refusing(3, error), List.of()).run(entries);

            assertThat(result.rejections()).extracting(Rejection::row).containsExactly(3);
            assertThat(result.othersLanded()).isTrue();
            assertThat(committed).containsExactly(0, 1, 2, 4);
        }
    }

    private Connection connection(Connection answers) {
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    switch (method.getName()) {
                        case "prepareStatement" -> {
                            return answers.prepareStatement(
                                    ((String) arguments[0]).replace("@@TRANCOUNT", Integer.toString(transactionCount)));
                        }
                        case "setSavepoint" -> {
                            transactionCount = 1;
                            saved = uncommitted.size();
                            return answers.setSavepoint();
                        }
                        case "commit" -> {
                            committed.addAll(uncommitted);
                            endTransaction();
                        }
                        case "rollback" -> rollBack(arguments == null ? null : (Savepoint) arguments[0]);
                        default -> throw new UnsupportedOperationException(method.getName());
                    }
                    return null;
                });
    }

    private void rollBack(Savepoint to) {
        if (to == null) {
            endTransaction();
        } else if (transactionCount > 0) {
            uncommitted.subList(saved, uncommitted.size()).clear();
        }
    }

    private void endTransaction() {
        uncommitted.clear();
        transactionCount = 0;
    }

    private LineWriter refusing(Object badRow, int error) {
        return new LineWriter() {
            @Override
            public boolean names(String column) {
                return false;
            }

            @Override
            public Late late(List<Layout.Heading> headings) {
                return Late.SEND;
            }

            @Override
            public void prepare(List<Layout.Heading> headings, List<Line> lines) {}

            @Override
            public void write(List<Layout.Heading> headings, List<Line> lines) throws SQLException {
                transactionCount = 1;
                for (Line line : lines) {
                    if (badRow.equals(line.subject())) {
                        if (error == FAILED_CONVERSION) {
                            endTransaction();
                        }
                        throw new SQLException("Refused", "S0001", error);
                    }
                    uncommitted.add(line.subject());
                }
            }
        };
    }
}
