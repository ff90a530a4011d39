package io.tagwell.engine.access;

import static io.tagwell.engine.access.AccessRig.enabled;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.engine.access.SignIn.Refused;
import io.tagwell.engine.config.HubSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
    private AccessRig rig;

    @BeforeEach
    void open(@TempDir Path home) throws IOException {
        rig = new AccessRig(home);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void madeAndChosenSecretsWorkAfterARestartAndNothingElseDoes() throws IOException {
        String made = rig.add("made", null);
        rig.add("chosen", "pässword");
        rig.restart();
        assertThat(rig.signIn("chosen", "pässword\0")).isEqualTo(Refused.BAD_CREDENTIALS);
        assertThat(rig.signIn("chosen", "")).isEqualTo(Refused.BAD_CREDENTIALS);
        assertThat(rig.principal("made", made).name()).isEqualTo("made");
        assertThat(rig.principal("chosen", "pässword").name()).isEqualTo("chosen");
        assertThat(List.of(
                        rig.signIn("made", "pässword"),
                        rig.signIn("chosen", made),
                        rig.signIn("nobody", made),
                        rig.signIn("", made)))
                .containsOnly(Refused.BAD_CREDENTIALS);
        assertThat(rig.events).noneMatch(event -> event.contains(made) || event.contains("pässword"));
    }

    @Test
    void anonymousClientsFollowTheSettingsAndAWrongPasswordNeverBecomesOne() {
        List<String> changed = new ArrayList<>();
        rig.access.onChange(changed::add);
        assertThat(rig.signIn("", "")).isEqualTo(Refused.CREDENTIALS_REQUIRED);

        rig.access.apply(HubSettings.parse("{\"Broker\":{\"Anonymous\":{\"Publish\":[\"d/{clientId}\"]}}}"));
        Principal guest = rig.principal("", "");
        assertThat(guest.rights("a").storedTopic("d/a")).isEqualTo("d/a");
        assertThat(guest.rights("a").mayReceive("d/a")).isFalse();
        assertThat(rig.signIn("someone", "x")).isEqualTo(Refused.BAD_CREDENTIALS);

        rig.access.apply(HubSettings.DEFAULTS);
        assertThat(rig.access.refresh(guest)).isEmpty();
        assertThat(changed).containsExactly(Principal.ANONYMOUS, Principal.ANONYMOUS);
    }

    @Test
    void aTokenSurvivesARestartAndLastsAnHour() throws IOException {
        String token = rig.access.issueToken(rig.principal("a", rig.add("a", null)));
        rig.add("b", null);
        rig.restart();
        rig.now = rig.now.plusSeconds(3599);
        assertThat(rig.principal("a", token).name()).isEqualTo("a");
        assertThat(rig.signIn("b", token)).isEqualTo(Refused.BAD_CREDENTIALS);
        assertThat(rig.access.authenticateSecret("a", token, AccessRig.HERE))
                .isCompletedWithValue(Refused.BAD_CREDENTIALS);
        for (int i = 0; i < token.length(); i++) {
            String altered = token.substring(0, i) + (token.charAt(i) == '9' ? '8' : '9') + token.substring(i + 1);
            assertThat(rig.access.bearer(altered)).isEmpty();
        }
        rig.now = rig.now.plusSeconds(1);
        assertThat(rig.access.bearer(token)).isEmpty();
    }

    @Test
    void disablingEndsTokensAndConnectionsForGood() throws IOException {
        String secret = rig.add("a", null);
        Principal connected = rig.principal("a", secret);
        String token = rig.access.issueToken(connected);
        rig.clients().change("a", enabled(false));
        assertThat(rig.signIn("a", secret)).isEqualTo(Refused.DISABLED);
        assertThat(rig.access.find(connected.identity())).isEmpty();

        rig.clients().change("a", enabled(true));
        assertThat(rig.access.bearer(token)).isEmpty();
        assertThat(rig.access.refresh(connected)).isEmpty();
        assertThat(rig.principal("a", secret).identity()).isEqualTo(connected.identity());
    }

    @Test
    void rotationEndsTokensAndConnectionsButKeepsTheIdentity() throws IOException {
        Principal connected = rig.principal("a", rig.add("a", "old"));
        String token = rig.access.issueToken(connected);
        String secret = rig.clients().rotate("a", null).secret();
        assertThat(rig.signIn("a", "old")).isEqualTo(Refused.BAD_CREDENTIALS);
        assertThat(rig.access.bearer(token)).isEmpty();
        assertThat(rig.access.refresh(connected)).isEmpty();
        assertThat(rig.principal("a", secret).identity()).isEqualTo(connected.identity());
    }

    @Test
    void aListenerSeesEachChangeBeforeItReturns() throws IOException {
        Principal connected = rig.principal("a", rig.add("a", "secret"));
        List<Optional<Boolean>> seen = new ArrayList<>();
        Runnable remove = rig.access.onChange(identity -> seen.add(
                rig.access.refresh(connected).map(now -> now.rights("c").mayReceive("x"))));
        rig.clients().change("a", AccessRig.rights(List.of(), List.of("y")));
        rig.clients().delete("a");
        remove.run();
        rig.add("a", "secret");
        rig.clients().rotate("a", null);
        assertThat(seen).containsExactly(Optional.of(false), Optional.empty());
        assertThat(rig.access.find(connected.identity())).isEmpty();
    }

    @Test
    void aFleetThatSharesAPasswordCostsOneSlowCheck() {
        Credential credential = new Credential(Secrets.hashOfChosen("fleet"));
        List<Runnable> pool = new ArrayList<>();
        List<CompletableFuture<Boolean>> devices = IntStream.range(0, 10_000)
                .mapToObj(i -> credential.check("fleet", pool::add))
                .toList();
        assertThat(pool).hasSize(1);
        pool.remove(0).run();
        assertThat(devices).allMatch(device -> device.getNow(false));
        assertThat(credential.check("fleet", pool::add)).isCompletedWithValue(true);
        assertThat(credential.check("other", pool::add)).isCompletedWithValue(false);
        assertThat(pool).isEmpty();
    }

    @Test
    void guessesCannotFillThePoolAndAMadeSecretNeverWaitsForIt() {
        Credential credential = new Credential(Secrets.hashOfChosen("fleet"));
        List<Runnable> pool = new ArrayList<>();
        List<CompletableFuture<Boolean>> guesses = IntStream.range(0, 1000)
                .mapToObj(i -> credential.check("guess" + i, pool::add))
                .toList();
        assertThat(guesses.get(999)).isCompletedExceptionally();
        assertThat(Credential.made("abc").check("abc", pool::add)).isCompletedWithValue(true);
        assertThat(pool).hasSize(4);
    }

    @Test
    void aGuesserIsHeldBackForAMinuteEvenWithTheRightPassword() throws IOException {
        rig.add("a", "right");
        guess("a");
        assertThat(rig.signIn("a", "right")).isEqualTo(Refused.THROTTLED);
        assertThat(rig.access.signIns()).isEqualTo(new SignInStatus(11, 1, List.of(AccessRig.HERE.getHostAddress())));
        assertThat(rig.signIn("a", "right", InetAddress.getByName("127.0.0.2"))).isInstanceOf(Principal.class);
        rig.now = rig.now.plus(Throttle.WINDOW);
        assertThat(rig.signIn("a", "right")).isInstanceOf(Principal.class);
    }

    @Test
    void aFleetBehindTheGuessersAddressStillSignsIn() throws IOException {
        String made = rig.add("made", null);
        rig.principal("familiar", rig.add("familiar", "right"));
        rig.add("other", "right");
        rig.add("outdated", "right");
        List.of("made", "familiar", "nobody").forEach(this::guess);
        IntStream.range(0, 100).forEach(i -> rig.signIn("outdated", "former"));
        assertThat(rig.signIn("made", "wrong")).isEqualTo(Refused.THROTTLED);
        assertThat(List.of(
                        rig.signIn("made", made),
                        rig.signIn("familiar", "right"),
                        rig.signIn("other", "right"),
                        rig.signIn("outdated", "right")))
                .hasOnlyElementsOfType(Principal.class);
    }

    @Test
    void addressesThatAreNotTrustedAreNotHeldBack() throws IOException {
        rig.access.apply(HubSettings.parse("{\"Broker\":{\"Limits\":{\"TrustClientAddresses\":false}}}"));
        rig.add("a", "right");
        guess("a");
        assertThat(rig.signIn("a", "right")).isInstanceOf(Principal.class);
    }

    @Test
    void theThrottleIsBoundedAndCountsAnIpv6NetworkOnce() throws IOException {
        Throttle throttle = new Throttle(Clock.fixed(rig.now, ZoneOffset.UTC), Throttle.MAX_GUESSES);
        for (int address = 0; address < Throttle.MAX_SUSPECTS + 50; address++) {
            for (int guess = 0; guess < Throttle.MAX_GUESSES; guess++) {
                throttle.failed(new Throttle.Key("address" + address, ""), "guess" + guess);
            }
        }
        assertThat(throttle.heldAddresses()).hasSize(Throttle.MAX_SUSPECTS).doesNotContain("address0");
        assertThat(Throttle.Key.of(InetAddress.getByName("2001:db8::1"), ""))
                .isEqualTo(Throttle.Key.of(InetAddress.getByName("2001:db8::2:2"), ""));
    }

    private void guess(String id) {
        for (int i = 0; i < Throttle.MAX_GUESSES; i++) {
            assertThat(rig.signIn(id, "guess" + i)).isEqualTo(Refused.BAD_CREDENTIALS);
        }
    }
}
