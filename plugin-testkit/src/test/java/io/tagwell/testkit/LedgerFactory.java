package io.tagwell.testkit;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A transactional destination, written against the public API alone: it commits each lane's position with its rows. */
final class LedgerFactory implements DestinationFactory {
    /** Opens a connection to a JDBC address. */
    interface Connector {
        Connection connect(String url) throws SQLException;
    }

    static final Setting<String> URL = Setting.text("Url").required();
    static final Setting<Template> KEY = Setting.template("Key", Escaping.NONE, "[instance.name]");

    private final Connector connector;

    LedgerFactory(Connector connector) {
        this.connector = connector;
    }

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Test.Ledger", "Ledger", List.of(URL), List.of(KEY), false);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        if (!setup.settings().get(URL).startsWith("jdbc:")) {
            problems.error(URL.key(), "It must start with jdbc:");
        }
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws SQLException {
        Connection connection = connector.connect(setup.settings().get(URL));
        connection.setAutoCommit(false);
        return new Ledger(connection);
    }

    private record Ledger(Connection connection) implements Destination {
        @Override
        public Optional<Position> committed(Lane lane) throws SQLException {
            try (PreparedStatement query = connection.prepareStatement("SELECT place FROM lanes WHERE id = ?")) {
                query.setString(1, lane.id());
                try (ResultSet found = query.executeQuery()) {
                    return found.next() ? Position.parse(found.getString(1)) : Optional.empty();
                }
            }
        }

        @Override
        public CompletionStage<WriteResult> write(Batch batch) throws SQLException {
            List<Rejection> rejections = insert(batch);
            if (!rejections.isEmpty()) {
                connection.rollback();
                return CompletableFuture.completedStage(WriteResult.rolledBack(rejections));
            }
            try (PreparedStatement merge = connection.prepareStatement("MERGE INTO lanes KEY (id) VALUES (?, ?)")) {
                merge.setString(1, batch.lane().id());
                merge.setString(2, batch.lastPosition().toString());
                merge.executeUpdate();
            }
            connection.commit();
            return CompletableFuture.completedStage(WriteResult.accepted());
        }

        private List<Rejection> insert(Batch batch) throws SQLException {
            List<Rejection> rejections = new ArrayList<>();
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO readings (name, n) VALUES (?, ?)")) {
                for (int index = 0; index < batch.size(); index++) {
                    insert.setString(1, batch.row(index).address(KEY));
                    insert.setString(2, batch.row(index).value(0).toString());
                    try {
                        insert.executeUpdate();
                    } catch (SQLDataException e) {
                        rejections.add(new Rejection(index, e.getMessage()));
                    }
                }
            }
            return rejections;
        }

        @Override
        public void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
