package io.tagwell.broker;

import static io.tagwell.broker.Wire.packet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.broker.session.Exchange;
import io.tagwell.engine.access.Access;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.history.embedded.HistoryOptions;
import io.tagwell.store.journal.JournalOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The broker behind real sockets, given bytes that no client library would send. */
class SocketsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(40);
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();
    private static final Deque<AutoCloseable> OPENED = new ArrayDeque<>();
    private static Engine engine;
    private static Broker broker;
    private static ServerTls tls;
    private static int port;

    private static HubSettings settings(int listenOn) {
        return HubSettings.parse("""
                {"Broker": {"Port": %d, "Anonymous": {"Publish": ["#"], "Subscribe": ["#"]}, "Limits": {"MaxPacketBytes": 3000000}}}
                """.formatted(listenOn));
    }

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        port = freePort();
        HubSettings settings = settings(port);
        Events events = (kind, severity, subject, message) -> EVENTS.add(message);
        Clock clock = Clock.systemUTC();
        Disk disk = new LocalDisk();
        Engine.Setup setup = new Engine.Setup(
                disk,
                home,
                home.resolve("history"),
                "hub",
                1 << 30,
                JournalOptions.DEFAULT,
                HistoryOptions.DEFAULT,
                clock);
        engine = opened(Engine.start(
                setup,
                new ConfigSnapshot(settings, List.of(), List.of(), true, List.of()),
                new Plugins(events),
                events));
        Access access = opened(Access.open(home, disk, settings, events, clock));
        tls = opened(ServerTls.open(home, disk, settings, events, clock));
        broker = opened(
                Broker.start(new Exchange.Services(engine.brokerStorage(), access, events, clock), tls, settings));
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private static <T extends AutoCloseable> T opened(T part) {
        OPENED.push(part);
        return part;
    }

    @AfterAll
    static void stop() throws Exception {
        while (!OPENED.isEmpty()) {
            OPENED.pop().close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a property twice,            30, 0001 61 04 0101 0101,       82",
        "a property of CONNECT,       30, 0001 61 03 210001,          81",
        "a subscription identifier,   30, 0001 61 02 0b01,            81",
        "a format that is not 0 or 1, 30, 0001 61 02 0102,            82",
        "a wildcard response topic,   30, 0001 61 04 08000123,        82",
        "alias 0,                     30, 0001 61 03 230000,          94",
        "an alias past the limit,     30, 0001 61 03 23ffff,          94",
        "an unknown alias,            30, 0000 03 230001,             82",
        "a wildcard topic,            30, 0001 23 00,                 81",
        "a topic that is not UTF-8,   30, 0001 ff 00,                 81",
        "a topic past the packet,     30, 0009 61 00,                 81",
        "QoS 3,                       36, 0001 61 0001 00,            81",
        "packet id 0,                 32, 0001 61 0000 00,            81",
        "no filter,                   82, 0001 00,                    82",
        "wrong flags,                 80, 0001 00 0001 61 00,         81",
        "identifier 0,                82, 0001 02 0b00 0001 61 00,    82",
        "half an acknowledgment,      40, 00,                         81",
        "a server's packet,           d0, '',                         82",
        "a second CONNECT,            10, 0004 4d515454 05 02 0000 00 0000, 82",
        "a late session expiry,       e0, 00 05 1100000001,           82"
    })
    void aBadPacketEndsItsConnectionWithTheReason(String what, String first, String body, String reason)
            throws IOException {
        try (Wire client = new Wire(port).connected(5)) {
            client.send(packet(Integer.parseInt(first, 16), body));

            assertThat(client.next()).as(what).startsWith("e0 " + reason);
            assertThat(client.next()).isEqualTo("closed");
        }
    }

    @Test
    void aStrangerIsClosedAtItsFirstWrongByte() throws IOException {
        try (Wire browser = new Wire(port);
                Wire huge = new Wire(port);
                Wire future = new Wire(port)) {
            assertThat(browser.send("GET / HTTP/1.1".getBytes(UTF_8)).next()).isEqualTo("closed");
            assertThat(huge.send(HexFormat.of().parseHex("10ffff7f")).next()).isEqualTo("closed");
            assertThat(future.send(Wire.connect(6)).next()).isEqualTo("20 0001");
        }
        await().atMost(PATIENCE)
                .until(() -> EVENTS.stream().anyMatch(event -> event.contains("MaxConnectPacketBytes")));
    }

    @Test
    void packetsBehindTheConnectAreServedAndPropertiesArriveUnchanged() throws IOException {
        String properties = "0101 03000174 08000172 0900020102";
        String pairs = "26000162000131 26000161000132 26000162000133";
        try (Wire client = new Wire(port)) {
            client.send(
                    Wire.connect(5),
                    packet(0x82, "0001 00 0001 70 00"),
                    packet(0x30, "0001 70 24" + properties + pairs + "37"));

            assertThat(client.next()).startsWith("20 0000");
            assertThat(client.next()).isEqualTo("90 00010000");
            assertThat(client.next())
                    .startsWith("30 00017024")
                    .contains(properties.split(" "))
                    .contains(pairs.replace(" ", ""))
                    .endsWith("37");
        }
    }

    @Test
    void aLargeMessageArrivesWholeAndAnOversizedOneIsInTheRejectFeed() throws IOException {
        byte[] body = new byte[2_900_000];
        new Random(1).nextBytes(body);
        System.arraycopy(HexFormat.of().parseHex("00014c00"), 0, body, 0, 4);
        try (Wire client = new Wire(port).connected(5)) {
            client.send(packet(0x82, "0001 00 0001 4c 00")).next();
            client.send(packet(0x30, body), packet(0x30, body));
            String whole = "30 " + HexFormat.of().formatHex(body);
            assertThat(Stream.of(client.next(), client.next())
                            .filter(whole::equals)
                            .count())
                    .isEqualTo(2);

            assertThat(client.send(Arrays.copyOf(packet(0x30, Arrays.copyOf(body, 3_000_000)), 100))
                            .next())
                    .startsWith("e0 95");
        }
        assertThat(engine.rejects().list(Long.MAX_VALUE, 1))
                .singleElement()
                .matches(reject -> reject.refusal().topic().equals("L"));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void damagedPacketsHarmNoOtherConnection(int level) throws IOException {
        Random random = new Random(level);
        String none = level == 5 ? "00" : "";
        String some = level == 5 ? "0e 0200000009 230001 26000161 0000" : "";
        List<byte[]> good = List.of(
                packet(0x10, "0004 4d515454 0" + level + " 0e 0000" + none + "0000" + none + "0001 77 0001 31"),
                packet(0x82, "0001" + none + "0003 662f23 02"),
                packet(0x35, "0003 662f61 0002" + some + "7b2261223a317d"),
                packet(0x62, "0002"),
                packet(0x50, "0003"),
                packet(0xa2, "0004" + none + "0003 662f23"),
                packet(0xe0, ""));
        try (Wire bystander = new Wire(port).connected(4)) {
            for (int round = 0; round < 500; round++) {
                byte[][] packets = good.stream().map(byte[]::clone).toArray(byte[][]::new);
                for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                    byte[] victim = packets[random.nextInt(packets.length)];
                    victim[random.nextInt(victim.length)] ^=
                            (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(256));
                }
                try (Wire client = new Wire(port)) {
                    client.send(packets).finish();
                }
            }
            assertThat(bystander.send(packet(0x32, "0001 62 0007 31")).next()).isEqualTo("40 0007");
            await().atMost(PATIENCE).until(() -> broker.status().load().clients() == 1);
        }
        assertThat(EVENTS).noneMatch(event -> event.contains("broker failed"));
    }

    @Test
    void aChangeToAPortInUseIsRolledBackAndDisconnectsNobody() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Wire client = new Wire(port).connected(4)) {
            assertThat(broker.obstacles(settings(taken.getLocalPort())))
                    .singleElement()
                    .matches(problem -> problem.path().equals("Broker:Port"));
            broker.apply(settings(taken.getLocalPort()));

            assertThat(broker.status().warning()).contains("cannot listen on 127.0.0.1:" + taken.getLocalPort());
            assertThat(client.send(packet(0xc0, "")).next()).isEqualTo("d0 ");
            new Wire(port).connected(4).close();
        }
        broker.apply(settings(port));
        assertThat(broker.status().warning()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"82, 0001 00, 0001 61 00", "32, 0001 61 0001 e0c65b, 26 0000 0000", "30, 0001 61 e0c65b, 26 0000 0000"})
    void aPacketOfTooManyFieldsIsRefusedUnread(String first, String start, String field) throws IOException {
        try (Wire client = new Wire(port).connected(5)) {
            client.send(packet(Integer.parseInt(first, 16), start + field.repeat(300_000)));

            assertThat(client.next()).startsWith("e0 95");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aClientIsServedOverTls(String version) throws Exception {
        HubSettings secure = HubSettings.parse("""
        {"Broker": {"Port": %d, "TlsHost": "127.0.0.1", "TlsPort": %d}, "Tls": {"Enabled": true}}
        """.formatted(port, freePort()));
        tls.apply(secure);
        broker.apply(secure);
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "hub",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(
                                tls.authorityPem().orElseThrow().getBytes(UTF_8))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance(version);
        context.init(null, trust.getTrustManagers(), null);
        try (Wire client = new Wire(context.getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), secure.broker().tlsPort()))) {
            assertThat(client.connected(4).send(packet(0x32, "0001 62 0007 31")).next())
                    .isEqualTo("40 0007");
        } finally {
            broker.apply(settings(port));
            tls.apply(settings(port));
        }
    }
}
