package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import io.tagwell.testkit.TestLane;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of database must do: the destination contract in both ways of writing, and the rest of the manual. */
abstract class SqlContract {
    @TempDir
    Path folder;

    Target target;
    private final Vendor vendor;

    SqlContract(Vendor vendor) {
        this.vendor = vendor;
    }

    @BeforeEach
    void createDatabase() throws Exception {
        target = Target.create(vendor, folder);
    }

    @AfterEach
    void discardDatabase() throws SQLException {
        if (target != null) {
            target.discard();
        }
    }

    abstract class Readings extends DestinationContract {
        @BeforeEach
        void createTable() throws SQLException {
            target.execute("CREATE TABLE readings (" + target.serial() + ", n bigint CHECK (n > 0))");
        }

        @Override
        protected DestinationFactory factory() {
            return target.factory;
        }

        @Override
        protected List<Long> landed() throws SQLException {
            return target.rows("SELECT n FROM readings ORDER BY id").stream()
                    .map(Long::valueOf)
                    .toList();
        }

        @Override
        protected void beginOutage() throws Exception {
            target.beginOutage();
        }

        @Override
        protected void endOutage() throws Exception {
            target.endOutage();
        }

        @Override
        protected Optional<RowContent> poisonRow() {
            return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of(-1))));
        }
    }

    @Nested
    class ExactlyOnceSql extends Readings {
        @Override
        protected String config() {
            return target.config(
                    List.of("ExactlyOnce", true),
                    "Mode",
                    "Topic",
                    "TopicFilter",
                    "#",
                    "Sql",
                    "INSERT INTO readings (n) SELECT Number FROM {{source}}");
        }

        @Override
        protected boolean commitsPositions() {
            return true;
        }
    }

    @Nested
    class AtLeastOnceTable extends Readings {
        @Override
        protected String config() {
            return target.config(
                    List.of(),
                    "Mode",
                    "Topic",
                    "TopicFilter",
                    "#",
                    "Table",
                    "readings",
                    "SourceColumns",
                    Map.of("n", FIELD));
        }
    }

    @Nested
    class Statements extends StatementCases {
        @Override
        Target target() {
            return target;
        }
    }

    @Nested
    class Tables extends TableCases {
        @Override
        Target target() {
            return target;
        }
    }
}
