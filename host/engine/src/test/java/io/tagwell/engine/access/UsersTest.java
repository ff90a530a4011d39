package io.tagwell.engine.access;

import static io.tagwell.engine.access.AccessRig.HERE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.engine.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersTest {
    private static final String PASSWORD = "orange press 7";

    private AccessRig rig;
    private Path database;

    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        rig = new AccessRig(home);
        database = home.resolve("data/catalog/access.mv.db");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private Users users() {
        return rig.access.users();
    }

    @Test
    void usersAndTokensAreKeptAndAuditedButNoSecretIs() throws IOException {
        users().create(" Ann ", PASSWORD, Role.ENGINEER, "plant-a");
        users().create("Bo", PASSWORD, Role.VIEWER, null);
        ApiTokens.Issued issued = rig.access.apiTokens().create("scraper", Role.VIEWER, null);
        String cookie = rig.access.sessions().signIn("ann", PASSWORD, HERE).secret();
        assertThat(rig.access.sessions().use(cookie)).isPresent();
        rig.close();
        assertThat(Files.readString(database, ISO_8859_1) + rig.events)
                .doesNotContain(PASSWORD, issued.secret(), cookie);

        rig.restart();
        assertThat(users().list())
                .containsExactly(
                        new User("Ann", Role.ENGINEER, "plant-a", true, rig.now),
                        new User("Bo", Role.VIEWER, null, true, null));
        assertThat(users().account("ann").passwordHash())
                .isNotEqualTo(users().account("bo").passwordHash());
        ApiTokens.Presented presented =
                rig.access.apiTokens().find(issued.secret()).orElseThrow();
        assertThat(presented.token()).isEqualTo(issued.token());
        rig.access.apiTokens().delete(issued.token().id());
        assertThat(presented.stillExists().getAsBoolean()).isFalse();
        assertThat(rig.events).hasSize(6).allMatch(event -> event.startsWith("AUDIT"));
        assertThatThrownBy(() -> rig.clients().deleteWorkspace("plant-a")).hasMessageContaining("has users");
    }

    @Test
    void faultyUsersAndTokensAreRefused() throws IOException {
        users().create("José", PASSWORD, Role.VIEWER, "a");
        assertThatThrownBy(() -> users().create("JOSE\u0301", PASSWORD, Role.VIEWER, null))
                .isInstanceOf(ConfigException.Conflict.class);
        for (String name : List.of("", "..", "a/b", "token:admin", "a\nb", "x".repeat(65))) {
            assertThatThrownBy(() -> users().create(name, PASSWORD, Role.VIEWER, null))
                    .hasMessageStartingWith("name");
        }
        for (String password : List.of("", "7 chars", "Operator1", "x".repeat(257))) {
            assertThatThrownBy(() -> users().create("operator1", password, Role.VIEWER, null))
                    .hasMessageStartingWith("password");
        }
        assertThatThrownBy(() -> users().change("josé", new UserChange(Role.ADMINISTRATOR, null, null, null)))
                .hasMessageContaining("cannot be confined");
        assertThatThrownBy(() -> rig.access.apiTokens().create("t", Role.ADMINISTRATOR, "a"))
                .hasMessageContaining("cannot be confined");
        assertThatThrownBy(() -> rig.access.apiTokens().create("Admin", Role.VIEWER, null))
                .isInstanceOf(ConfigException.Conflict.class);
        assertThat(users().list()).hasSize(1);
    }

    @Test
    void theLastAdministratorCannotBeLost() throws IOException {
        users().create("ann", PASSWORD, Role.ADMINISTRATOR, null);
        users().create("bo", new UserChange(Role.ADMINISTRATOR, null, false, PASSWORD));
        assertThatThrownBy(() -> users().delete("ann")).hasMessageContaining("last administrator");
        for (UserChange change :
                List.of(new UserChange(Role.ENGINEER, null, null, null), new UserChange(null, null, false, null))) {
            assertThatThrownBy(() -> users().change("ann", change)).hasMessageContaining("last administrator");
        }
        users().change("bo", new UserChange(null, null, true, null));
        users().delete("ann");
        assertThat(users().list()).extracting(User::name).containsExactly("bo");
    }

    @Test
    void aCatalogThatWentBackLetsInNobodyWhoWasShutOut() throws IOException {
        users().create("kept", PASSWORD, Role.VIEWER, null);
        users().create("gone", PASSWORD, Role.VIEWER, null);
        ApiTokens.Issued token = rig.access.apiTokens().create("gone", Role.VIEWER, null);
        Sessions.Begun signedOut = rig.access.sessions().signIn("kept", PASSWORD, HERE);
        rig.restart();
        byte[] earlier = Files.readAllBytes(database);
        users().delete("gone");
        rig.access.apiTokens().delete(token.token().id());
        rig.access.sessions().signOut(signedOut.session());
        rig.close();
        Files.write(database, earlier);

        rig.restart();
        assertThat(rig.clients().warning().orElseThrow())
                .contains("user gone", "token " + token.token().id());
        rig.restart();
        assertThat(users().get("gone").enabled()).isFalse();
        assertThat(users().get("kept").enabled()).isTrue();
        assertThat(rig.access.apiTokens().find(token.secret())).isEmpty();
        assertThat(rig.access.sessions().use(signedOut.secret())).isEmpty();
    }

    @Test
    void anApiClientsTokenHoldsUntilItsClientChangesOrItExpires() throws IOException {
        Principal first = rig.principal("c", rig.add("c", null));
        String token = rig.access.issueToken(first);
        assertThat(rig.access.whileUnchanged(first, token).getAsBoolean()).isTrue();
        rig.clients().change("c", AccessRig.rights(List.of(), List.of("a")));
        assertThat(rig.access.whileUnchanged(first, token).getAsBoolean()).isFalse();

        Principal narrowed = rig.access.bearer(token).orElseThrow();
        assertThat(rig.access.whileUnchanged(narrowed, token).getAsBoolean()).isTrue();
        rig.now = rig.now.plus(Access.TOKEN_LIFE);
        assertThat(rig.access.whileUnchanged(narrowed, token).getAsBoolean()).isFalse();
    }
}
