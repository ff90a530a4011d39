package io.tagwell.engine.access;

import static io.tagwell.engine.access.AccessRig.rights;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.engine.access.SignIn.Refused;
import io.tagwell.engine.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
    private AccessRig rig;
    private Path database;
    private Path changes;

    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        rig = new AccessRig(home);
        database = home.resolve("data/catalog/access.mv.db");
        changes = database.resolveSibling("access.changes");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aHubWithoutClientsTouchesNoDatabase() {
        assertThat(rig.signIn("a", "b")).isEqualTo(Refused.BAD_CREDENTIALS);
        assertThat(rig.clients().list()).isEmpty();
        assertThat(rig.home).isEmptyDirectory();
    }

    @Test
    void clientsAndWorkspacesAreKeptAndAuditedButNoSecretIs() throws IOException {
        Clients.Issued made = rig.clients()
                .create(null, null, new ClientDraft("Öfen 'A'", "plant-a", List.of("a/#", "b"), null, null));
        rig.add("chosen", "a chosen secret");
        rig.clients().renameWorkspace("plant-a", "Plant A");
        List<ApiClient> before = rig.clients().list();
        rig.restart();
        assertThat(rig.clients().list()).isEqualTo(before).contains(made.client());
        assertThat(rig.clients().workspaces()).containsExactly(new Workspace("plant-a", "Plant A"));
        assertThat(rig.events).hasSize(4).allMatch(event -> event.startsWith("AUDIT"));
        assertThat(Files.readString(database, ISO_8859_1)).doesNotContain(made.secret(), "a chosen secret");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(database)))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a    | s  |     | a/b#         | publish:0
            a    | s  | one | mHv1.0/two/# | is outside mHv1.0/one/
            a    | s  | one | _ingress/+/# | the topic that the message lands on
            a    | s  | x/y | t            | workspace
            a    | '' |     | t            | secret
            ' a' | s  |     | t            | id
            """)
    void aFaultyClientIsRefusedAndLeavesNothing(
            String id, String secret, @Nullable String workspace, String filter, String fault) {
        assertThatThrownBy(() ->
                        rig.clients().create(id, secret, new ClientDraft("n", workspace, List.of(filter), null, null)))
                .isInstanceOf(ConfigException.Invalid.class)
                .hasMessageContaining(fault);
        assertThat(rig.home).isEmptyDirectory();
    }

    @Test
    void aRightHasAtMost1000Filters() throws IOException {
        List<String> filters = IntStream.range(0, 1001).mapToObj(i -> "a/" + i).toList();
        assertThatThrownBy(() -> rig.clients().create("a", null, new ClientDraft(null, null, filters, null, null)))
                .hasMessageContaining("1,000 filters");
        rig.clients().create("a", null, new ClientDraft(null, null, filters.subList(0, 1000), null, null));
        assertThat(rig.clients().list()).hasSize(1);
    }

    @Test
    void anIdIsTakenOnceAndAWorkspaceOutlivesItsClients() throws IOException {
        rig.clients().create("a", null, new ClientDraft(null, "one", null, null, null));
        assertThatThrownBy(() -> rig.add("a", null)).isInstanceOf(ConfigException.Conflict.class);
        assertThatThrownBy(() -> rig.clients().createWorkspace("One", "n"))
                .isInstanceOf(ConfigException.Conflict.class);
        assertThatThrownBy(() -> rig.clients().deleteWorkspace("one")).isInstanceOf(ConfigException.Conflict.class);
        rig.clients().delete("a");
        rig.clients().deleteWorkspace("one");
        rig.restart();
        assertThat(rig.clients().workspaces()).isEmpty();
        assertThatThrownBy(() -> rig.clients().get("a")).isInstanceOf(ConfigException.NotFound.class);
    }

    @Test
    void aCatalogThatWentBackDisablesTheClientsWhoseChangesItLost() throws IOException {
        String kept = rig.add("kept", null);
        String deleted = rig.add("deleted", null);
        String rotated = rig.add("rotated", null);
        rig.restart();
        byte[] earlier = Files.readAllBytes(database);
        rig.clients().delete("deleted");
        rig.clients().rotate("rotated", null);
        rig.add("new", null);
        rig.close();
        Files.write(database, earlier);

        rig.restart();
        assertThat(rig.clients().warning().orElseThrow()).contains("last 3 changes", "[deleted, rotated, new]");
        rig.restart();
        assertThat(rig.clients().warning()).isEmpty();
        assertThat(rig.signIn("kept", kept)).isInstanceOf(Principal.class);
        assertThat(List.of(rig.signIn("deleted", deleted), rig.signIn("rotated", rotated)))
                .containsOnly(Refused.DISABLED);
    }

    @Test
    void noTruncationRevivesADeletedClientOrLosesOneUnnoticed() throws IOException {
        String kept = rig.add("kept", null);
        String deleted = rig.add("deleted", null);
        rig.clients().delete("deleted");
        // As after a kill: H2 has not marked the file as closed.
        byte[] whole = Files.readAllBytes(database);
        byte[] witness = Files.readAllBytes(changes);
        for (int length = whole.length; length >= 0; length -= 4096) {
            rig.close();
            Files.write(database, Arrays.copyOf(whole, length));
            Files.write(changes, witness);
            rig.now = rig.now.plusSeconds(1);
            rig.restart();
            assertThat(rig.signIn("deleted", deleted)).as("at %d bytes", length).isInstanceOf(Refused.class);
            assertThat(rig.signIn("kept", kept) instanceof Principal
                            || rig.clients().warning().orElse("").contains("kept"))
                    .isTrue();
            assertThat(length < whole.length || rig.clients().warning().isEmpty())
                    .isTrue();
        }
    }

    @Test
    void aChangeThatFailedIsNotInForceAndIsNotSavedByTheNext() throws IOException {
        rig.add("a", null);
        Path aside = Files.move(changes, changes.resolveSibling("aside"));
        Files.createDirectory(changes);
        assertThatThrownBy(() -> rig.clients().change("a", rights(List.of("failed"), List.of())))
                .isInstanceOf(IOException.class);
        assertThat(rig.clients().get("a").publish()).containsExactly("#");
        Files.delete(changes);
        Files.writeString(Files.move(aside, changes), "\n2", StandardOpenOption.APPEND);
        rig.add("b", null);
        rig.restart();
        assertThat(rig.clients().get("a").publish()).containsExactly("#");
        assertThat(rig.clients().warning()).isEmpty();
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        rig.add("a", null);
        Files.writeString(changes, "tagwell-access-changes 2");
        assertThatThrownBy(rig::restart).isInstanceOf(IOException.class).hasMessageContaining("newer version");
    }
}
