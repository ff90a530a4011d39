package io.tagwell.plugin.snowflake.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnowflakeDestinationTest {
    private static final String TOPICS =
            "\"Subscriptions\": {\"all\": {\"Mode\": \"Topic\", \"TopicFilter\": \"#\", \"Channel\": \"[topic.1]\"}}}";

    private final SnowflakeDestinationFactory factory = new SnowflakeDestinationFactory();
    private final RecordingDestinationContext context = new RecordingDestinationContext();
    private StandIn snowflake;
    private DestinationSetup setup;

    @BeforeEach
    void start() throws IOException {
        snowflake = new StandIn();
        setup = Setups.destination(factory, "{" + snowflake.connection() + TOPICS);
    }

    @AfterEach
    void stop() {
        snowflake.close();
    }

    private static RowContent row(String topic, long n) {
        return TestLane.row(topic, Map.of("n", Value.of(n)));
    }

    private static List<Long> numbers(StandIn target) {
        return target.rows().stream().map(row -> row.get("n").asLong()).toList();
    }

    /** As a host that has lost its cursor each time: it sends everything, pipelined, until all is confirmed. */
    private void deliver(DestinationSetup to, DestinationContext hub, Batch... batches) throws Exception {
        for (int attempt = 1; ; attempt++) {
            try (Destination destination = factory.open(to, hub)) {
                List<CompletableFuture<WriteResult>> writes = new ArrayList<>();
                for (Batch batch : batches) {
                    writes.add(destination.write(batch).toCompletableFuture());
                }
                writes.forEach(CompletableFuture::join);
                return;
            } catch (UnavailableException | CompletionException e) {
                if (attempt == 3) {
                    throw e;
                }
            }
        }
    }

    @Test
    void eachRowLandsOnceWhateverFaultMeetsWhicheverRequest() throws Exception {
        List<Callable<Boolean>> runs = new ArrayList<>();
        for (StandIn.Fault fault : EnumSet.complementOf(EnumSet.of(StandIn.Fault.NONE))) {
            IntStream.rangeClosed(1, 14).forEach(step -> runs.add(() -> runWith(fault, step)));
        }
        ExecutorService pool = Executors.newFixedThreadPool(26);
        try {
            for (Future<Boolean> faultWasMet : pool.invokeAll(runs)) {
                assertThat(faultWasMet.get()).isTrue();
            }
        } finally {
            pool.shutdownNow();
        }
    }

    /** Two lanes, with positions that overlap, share two channels. */
    private boolean runWith(StandIn.Fault fault, int step) throws Exception {
        try (StandIn target = new StandIn()) {
            target.tutorial = step % 2 == 0;
            target.faults = request -> request == step ? fault : StandIn.Fault.NONE;
            DestinationSetup to = Setups.destination(factory, "{" + target.connection() + TOPICS);
            TestLane live = TestLane.of(to);
            TestLane backfill = new TestLane(to.subscriptions().get(0), Lane.Kind.BACKFILL);
            Batch[] batches = {
                live.batch(row("a", 1), row("b", 2), row("a", 3)),
                backfill.batch(row("a", 4)),
                live.batch(row("b", 5), row("a", 6))
            };
            DestinationContext hub = new RecordingDestinationContext();
            deliver(to, hub, batches);
            deliver(to, hub, batches);

            assertThat(numbers(target))
                    .as("%s at request %d", fault, step)
                    .hasSize(6)
                    .containsSubsequence(1L, 3L, 4L, 6L)
                    .containsSubsequence(2L, 5L);
            return target.requests.get() >= step;
        }
    }

    @Test
    void confirmsNothingUntilItIsCommitted() throws Exception {
        snowflake.committing = false;
        try (Destination destination = factory.open(setup, context)) {
            CompletableFuture<WriteResult> write =
                    destination.write(TestLane.of(setup).batch(row("a", 1))).toCompletableFuture();
            int sent = snowflake.requests.get();
            await().until(() -> snowflake.requests.get() >= sent + 2);
            assertThat(write).isNotDone();

            factory.check(setup, new RecordingDestinationContext());
            snowflake.committing = true;
            write.get();
            assertThat(numbers(snowflake)).containsExactly(1L);
        }
    }

    @Test
    void anOffsetOfAnotherHubOrAnEarlierLifeSkipsNothing() throws Exception {
        snowflake.leaveOffset("A", "500");
        Batch batch = TestLane.of(setup).batch(row("a", 1), row("a", 2));
        deliver(setup, context, batch);
        deliver(setup, new RecordingDestinationContext(), TestLane.of(setup).batch(row("a", 3)));

        assertThat(numbers(snowflake)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void splitsByBytesAndMakesChannelNamesLegal() throws Exception {
        RowContent large = TestLane.row("Elastic", Map.of("n", Value.of(7), "text", Value.of("é".repeat(900_000))));
        deliver(setup, context, TestLane.of(setup).batch(large, large, large, row("a:b", 1), row("..", 2)));

        assertThat(numbers(snowflake)).containsExactlyInAnyOrder(7L, 7L, 7L, 1L, 2L);
        assertThat(snowflake.channelNames()).containsExactlyInAnyOrder("TAGWELL-PROBE", "ELASTIC_", "A_3AB", ".._");
    }

    @Test
    void rowsThatSnowflakeSkipsAreToldOnce() throws Exception {
        TestLane lane = TestLane.of(setup);
        deliver(setup, context, lane.batch(row("a", 1), TestLane.row("a", Map.of("n", Value.of("n/a")))));
        deliver(setup, context, lane.batch(row("a", 2)));

        assertThat(context.warnings()).singleElement().asString().contains("skipped 1 rows", "Failed to cast");
    }

    @Test
    void sendsADescriptionAsOneRow() throws Exception {
        TestType pump = TestType.named("urn:demo:Pump").with("urn:demo:flow", DataType.DOUBLE);
        setup = Setups.destination(
                factory,
                "{" + snowflake.connection()
                        + "\"Channel\": \"[type.name]\", \"Subscriptions\": {\"d\": {\"Mode\": \"TypeDescription\", \"TypeUri\": \"urn:demo:Pump\"}}}");
        deliver(setup, context, TestLane.of(setup, pump).batch(pump.description(4)));

        assertThat(snowflake.rows())
                .singleElement()
                .matches(row -> row.get("generation").asInt() == 4);
        assertThat(snowflake.channelNames()).containsExactlyInAnyOrder("PUMP", "TAGWELL-PROBE");
    }

    private void checkWithKey(String pem, String more) throws Exception {
        String connection =
                snowflake.connection().replaceFirst("-----BEGIN.*END PRIVATE KEY-----", Matcher.quoteReplacement(pem));
        factory.check(Setups.destination(factory, "{" + connection + more + TOPICS), context);
    }

    @Test
    void takesAnEncryptedKeyAndNamesTheFingerprintOfAWrongOne() throws Exception {
        byte[] encrypted = new JcaPKCS8Generator(
                        StandIn.KEYS.getPrivate(),
                        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.DES3_CBC)
                                .setProvider(new BouncyCastleProvider())
                                .setPassword("open".toCharArray())
                                .build())
                .generate()
                .getContent();
        checkWithKey(StandIn.pem("ENCRYPTED PRIVATE KEY", encrypted), "\"PrivateKeyPassphrase\": \"open\",");

        assertThatThrownBy(() -> checkWithKey(StandIn.pem("ENCRYPTED PRIVATE KEY", encrypted), ""))
                .isInstanceOf(SetupException.class);
        assertThatThrownBy(() -> checkWithKey(
                        StandIn.pem(
                                "PRIVATE KEY", StandIn.newKeys().getPrivate().getEncoded()),
                        ""))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("MYORG-PLANT_1.HUB with the key SHA256:");
    }

    @Test
    void aMissingPipeIsTheSetUpsFault() {
        setup = Setups.destination(factory, "{" + snowflake.connection().replace("ROWS-", "OTHER-") + TOPICS);

        assertThatThrownBy(() -> factory.check(setup, context))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("ERR_PIPE_DOES_NOT_EXIST");
    }

    @Test
    void aChannelThatWasDroppedIsOpenedAnew() throws Exception {
        TestLane lane = TestLane.of(setup);
        Batch first = lane.batch(row("a", 1));
        Batch second = lane.batch(row("a", 2));
        try (Destination destination = factory.open(setup, context)) {
            destination.write(first).toCompletableFuture().get();
            snowflake.drop("A");
            assertThatThrownBy(() -> destination.write(second)).isInstanceOf(UnavailableException.class);
        }
        deliver(setup, context, first, second);
        assertThat(numbers(snowflake)).containsExactly(1L, 2L);
    }

    @Test
    void aPipeIsTheSameInAnyLetterCase() throws Exception {
        Batch batch = TestLane.of(setup).batch(row("a", 1));
        deliver(setup, context, batch);
        deliver(
                Setups.destination(factory, "{" + snowflake.connection().replace("\"PLANT\"", "\"plant\"") + TOPICS),
                context,
                batch);
        assertThat(numbers(snowflake)).containsExactly(1L);
    }

    @Test
    void aSignInThatWouldLeaveTheMachineUnencryptedIsRefused() {
        assertThat(Setups.problems(factory, "{" + snowflake.connection().replace("127.0.0.1", "plant.example") + TOPICS)
                        .errorText())
                .contains("Url: The sign-in would cross the network unencrypted");
    }

    @Test
    void anIncompleteRecordNamesEveryMissingKey() {
        assertThat(Setups.problems(
                                factory,
                                "{\"Schema\": \"RAW\", \"Subscriptions\": {\"all\": {\"Mode\": \"Topic\", \"TopicFilter\": \"#\"}}}")
                        .errors())
                .extracting(Problem::path)
                .containsExactly("AccountIdentifier", "User", "PrivateKey", "Database", "Pipe", "Channel");
    }

    @ParameterizedTest
    @CsvSource({
        "myorg-plant_1, MYORG-PLANT_1, myorg-plant-1",
        "MyOrg.Plant, MYORG-PLANT, myorg-plant",
        "xy123, XY123, xy123",
        "xy123.eu-west-1, XY123, xy123.eu-west-1",
        "xy123.westus2.azure, XY123, xy123.westus2.azure",
        "xy123-ab12cd.global, XY123, xy123-ab12cd.global",
        "myorg-plant.privatelink, MYORG-PLANT, myorg-plant.privatelink",
        "https://myorg-plant.snowflakecomputing.com/, MYORG-PLANT, myorg-plant"
    })
    void readsEverySpellingOfAnAccount(String typed, String claim, String host) {
        assertThat(Account.parse(typed)).isEqualTo(new Account(claim, host + ".snowflakecomputing.com"));
    }
}
