package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2Test extends SqlContract {
    private static final RowContent ROW = Cases.sample("a", 1, "x", Value.of(1));

    H2Test() {
        super(Vendor.H2);
    }

    private String config(String connectionString, String key, String value) {
        return target.config(
                List.of("ConnectionString", connectionString), "Mode", "Topic", "TopicFilter", "#", key, value);
    }

    private DestinationSetup setup(String connectionString) {
        return Setups.destination(target.factory, config(connectionString, "Table", "samples"));
    }

    private RecordingDestinationContext atHome() {
        RecordingDestinationContext context = new RecordingDestinationContext();
        context.setHome(folder);
        return context;
    }

    @Test
    void aRelativePathStartsAtTheHomeAndTheCheckMakesNothing() throws Exception {
        target.factory.check(setup("jdbc:h2:./databases/plant"), atHome());
        assertThat(folder).isEmptyDirectory();
        target.factory.open(setup("jdbc:h2:./databases/plant"), atHome()).close();
        assertThat(folder.resolve("databases/plant.mv.db")).isRegularFile();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data/catalog/catalog",
                "jdbc:h2:file:x/../data/catalog/other",
                "data\\catalog\\catalog",
                "link/catalog"
            })
    void theCatalogIsNeverOpened(String path) throws Exception {
        Path catalog = Files.createDirectories(folder.resolve("data/catalog"));
        Files.createSymbolicLink(folder.resolve("link"), catalog);
        assertThatThrownBy(() -> target.factory.open(setup(path), atHome()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("the hub's own");
        assertThat(catalog).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:h2:./x;INIT=SELECT 1",
                "jdbc:h2:./x;AUTO_SERVER=TRUE",
                "jdbc:h2:mem:x",
                "jdbc:h2:zip:./x.zip!/x",
                "jdbc:h2:file:nio:./x"
            })
    void theUrlIsOnlyAPath(String url) {
        assertThat(Setups.problems(target.factory, config(url, "Table", "samples"))
                        .errorText())
                .contains("ConnectionString");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT FILE_READ('%s') FROM {{source}}",
                "SELECT CSVWRITE('%s', 'SELECT 1') FROM {{source}}",
                "CREATE ALIAS ROOT FOR 'java.lang.Math.sqrt'; SELECT 1 FROM {{source}}",
                "CREATE LINKED TABLE other ('', 'jdbc:h2:%s', '', '', 't'); SELECT 1 FROM {{source}}"
            })
    void theOperatorsSqlHasNoAdminRights(String sql) throws Exception {
        Path note = Files.writeString(folder.resolve("note"), "mine");
        try (Link link = new Link(target.factory, config(target.url, "Sql", sql.replace("%s", note.toString())))) {
            assertThatThrownBy(() -> link.write(ROW))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("Admin rights");
        }
        assertThat(note).hasContent("mine");
    }

    @Test
    void theSqlCanMakeItsOwnTableAndAConfirmedBatchIsInTheFile() throws Exception {
        String sql = "CREATE TABLE IF NOT EXISTS kept (n double); INSERT INTO kept SELECT Number FROM {{source}}";
        try (Link link = new Link(target.factory, config(target.url + ";USER=sa;PASSWORD=word", "Sql", sql));
                Link sharing = new Link(target.factory, config(target.url + ";USER=sa;PASSWORD=word", "Sql", sql))) {
            link.land(ROW);
            sharing.land(ROW, ROW);
            Files.copy(folder.resolve("plant.mv.db"), folder.resolve("halted.mv.db"));
        }
        try (Connection copy =
                        DatabaseServer.connectTo("jdbc:h2:" + folder.resolve("halted") + ";USER=sa;PASSWORD=word");
                Statement statement = copy.createStatement();
                ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM kept")) {
            assertThat(count.next() ? count.getInt(1) : 0).isEqualTo(3);
        }
    }
}
