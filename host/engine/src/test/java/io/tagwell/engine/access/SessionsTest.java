package io.tagwell.engine.access;

import static io.tagwell.engine.access.AccessRig.HERE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tagwell.engine.access.SignInException.Reason;
import io.tagwell.engine.config.ConfigException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
    private static final String PASSWORD = "crème brûlée";

    private AccessRig rig;

    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        rig = new AccessRig(home);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private Sessions sessions() {
        return rig.access.sessions();
    }

    private Sessions.Begun addAnn() throws IOException {
        rig.access.users().create("ann", PASSWORD, Role.ENGINEER, null);
        return signIn();
    }

    private Sessions.Begun signIn() {
        return sessions().signIn("ann", PASSWORD, HERE);
    }

    private void changeAnn(UserChange change) throws IOException {
        rig.access.users().change("ann", change);
    }

    private SignInException refusal(String name, String password) {
        return catchThrowableOfType(SignInException.class, () -> sessions().signIn(name, password, HERE));
    }

    private String linkToken() {
        return tokenIn(sessions().link("ann", "http://hub"));
    }

    private static String tokenIn(String link) {
        return link.substring(link.indexOf('=') + 1);
    }

    @Test
    void eachStartWithNoUserHasASetupLinkOfItsOwnWhichOutlastsAFaultyPassword() throws IOException {
        String earlier = tokenIn(sessions().setupLink("").orElseThrow());
        rig.restart();
        String token = tokenIn(sessions().setupLink("").orElseThrow());
        assertThatThrownBy(() -> sessions().setUp(earlier, "ann", PASSWORD, HERE))
                .isInstanceOf(SignInException.class);
        assertThatThrownBy(() -> sessions().setUp(token, "ann", "short", HERE))
                .isInstanceOf(ConfigException.Invalid.class);
        assertThat(sessions()
                        .setUp(token, "ann", PASSWORD, HERE)
                        .session()
                        .user()
                        .role())
                .isEqualTo(Role.ADMINISTRATOR);
        assertThatThrownBy(() -> sessions().setUp(token, "bo", PASSWORD, HERE))
                .isInstanceOf(ConfigException.Conflict.class);
        rig.restart();
        assertThat(sessions().setupLink("")).isEmpty();
    }

    @Test
    void aSessionOutlivesRestartsUntilAWeekUnusedOrThirtyDays() throws IOException {
        String idle = addAnn().secret();
        String busy = signIn().secret();
        for (int day = 6; day < 30; day += 6) {
            rig.now = rig.now.plus(Duration.ofDays(6));
            rig.restart();
            assertThat(sessions().use(busy)).as("day %d", day).isPresent();
        }
        assertThat(sessions().use(idle)).isEmpty();
        rig.now = rig.now.plus(Duration.ofDays(6));
        assertThat(sessions().use(busy)).isEmpty();
    }

    @Test
    void disablingANewPasswordDeletionAndSigningOutEachEndASessionForGood() throws IOException {
        String disabled = addAnn().secret();
        changeAnn(new UserChange(null, null, false, null));
        changeAnn(new UserChange(null, null, true, null));
        assertThat(sessions().use(disabled)).isEmpty();

        String outdated = signIn().secret();
        changeAnn(new UserChange(null, null, null, PASSWORD));
        assertThat(sessions().use(outdated)).isEmpty();

        String deleted = signIn().secret();
        rig.access.users().delete("ann");
        Sessions.Begun signedOut = addAnn();
        sessions().signOut(signedOut.session());
        assertThat(sessions().isCurrent(signedOut.session())).isFalse();

        rig.restart();
        assertThat(List.of(disabled, outdated, deleted, signedOut.secret()))
                .allMatch(secret -> sessions().use(secret).isEmpty());
    }

    @Test
    void aNewRoleOrWorkspaceEndsStreamsAndAppliesToTheNextRequest() throws IOException {
        String secret = addAnn().secret();
        for (UserChange change :
                List.of(new UserChange(Role.VIEWER, null, null, null), new UserChange(null, "a", null, null))) {
            Session before = sessions().use(secret).orElseThrow();
            assertThat(sessions().isCurrent(before)).isTrue();
            changeAnn(change);
            assertThat(sessions().isCurrent(before)).isFalse();
        }
        assertThat(sessions().use(secret).orElseThrow().user())
                .isEqualTo(new User("ann", Role.VIEWER, "a", true, rig.now));
    }

    @Test
    void changingOnesPasswordNeedsThePresentOneAndReplacesTheCookie() throws IOException {
        Sessions.Begun before = addAnn();
        assertThatThrownBy(() -> sessions().changePassword(before.session(), "wrong", "apple press 8", HERE))
                .hasMessageStartingWith("current");
        Sessions.Begun after =
                sessions().changePassword(before.session(), "cre\u0300me bru\u0302le\u0301e", "apple press 8", HERE);
        assertThat(sessions().use(before.secret())).isEmpty();
        assertThat(sessions().use(after.secret()).orElseThrow().csrfToken())
                .isEqualTo(before.session().csrfToken());
        assertThat(refusal("ann", PASSWORD).reason()).isEqualTo(Reason.WRONG);
    }

    @Test
    void aLinkWorksOnceUnlessItIsReplacedExpiredOrItsUserWasDisabled() throws IOException {
        rig.access.users().create("ann", null, Role.VIEWER, null);
        assertThat(refusal("ann", "").reason()).isEqualTo(Reason.WRONG);
        String replaced = linkToken();
        String used = linkToken();
        assertSpent(replaced);
        assertThat(sessions().signInByLink(used, HERE).session().user().name()).isEqualTo("ann");
        assertSpent(used);

        String expired = linkToken();
        rig.now = rig.now.plus(Sessions.LINK_LIFE);
        assertSpent(expired);

        String disabled = linkToken();
        changeAnn(new UserChange(null, null, false, null));
        changeAnn(new UserChange(null, null, true, null));
        assertSpent(disabled);
    }

    private void assertSpent(String token) {
        assertThatThrownBy(() -> sessions().signInByLink(token, HERE)).isInstanceOf(SignInException.class);
    }

    @Test
    void knownUnknownAndDisabledNamesAreRefusedAndThrottledAlike() throws IOException {
        addAnn();
        rig.access.users().create("off", new UserChange(Role.VIEWER, null, false, "a guess of it"));
        for (String name : List.of("nobody", "off", "ann")) {
            rig.now = rig.now.plus(Throttle.WINDOW);
            for (int i = 0; i < Throttle.MAX_GUESSES; i++) {
                assertThat(refusal(name, "a guess of it")).hasMessage("The name or password is wrong.");
            }
            assertThat(refusal(name, PASSWORD).reason()).isEqualTo(Reason.THROTTLED);
        }
        InetAddress elsewhere = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        assertThat(sessions().signIn("ann", PASSWORD, elsewhere)).isNotNull();
        rig.now = rig.now.plus(Throttle.WINDOW);
        assertThat(signIn()).isNotNull();
        assertThat(rig.events.toString()).contains("held back").doesNotContain("nobody", "a guess");
    }

    @Test
    void anAddressThatTriesManyNamesIsHeldBackFromAll() throws IOException {
        addAnn();
        for (int i = 0; i < Passwords.MAX_GUESSES_BY_ADDRESS; i++) {
            assertThat(refusal("user" + i, PASSWORD).reason()).isEqualTo(Reason.WRONG);
        }
        assertThat(refusal("ann", PASSWORD).reason()).isEqualTo(Reason.THROTTLED);
    }

    @Test
    void guessesThatComeTogetherGetNoMoreTries() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(16);
        Callable<Reason> guess = () -> refusal("ann", "wrong").reason();
        int tried = 0;
        for (Future<Reason> outcome : pool.invokeAll(Collections.nCopies(64, guess))) {
            tried += outcome.get() == Reason.WRONG ? 1 : 0;
        }
        pool.shutdown();
        assertThat(tried).isEqualTo(Throttle.MAX_GUESSES);
    }

    @Test
    void theLongestUnusedSessionMakesRoom() throws IOException {
        String oldest = addAnn().secret();
        rig.now = rig.now.plusSeconds(1);
        for (int i = 1; i < Sessions.MAX_PER_USER; i++) {
            signIn();
        }
        assertThat(sessions().use(oldest)).isPresent();
        signIn();
        assertThat(sessions().use(oldest)).isEmpty();
    }

    @Test
    void aUserCanSignInWhileTheCatalogCannotBeWritten() throws IOException {
        addAnn();
        // A snapshot lets go of the file, so the next write must open it again.
        rig.access.snapshot().close();
        Path database = rig.home.resolve("data/catalog/access.mv.db");
        Path aside = Files.move(database, rig.home.resolve("aside"));
        Files.createDirectory(database);
        String secret = signIn().secret();
        assertThat(sessions().use(secret)).isPresent();
        assertThat(rig.events).anyMatch(event -> event.contains("A session cannot be saved"));

        Files.delete(database);
        Files.move(aside, database);
        signIn();
        rig.restart();
        assertThat(sessions().use(secret)).isPresent();
    }
}
