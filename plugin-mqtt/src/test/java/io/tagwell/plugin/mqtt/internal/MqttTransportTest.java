package io.tagwell.plugin.mqtt.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestAuthority;
import io.tagwell.testkit.TestAuthority.Issued;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MqttTransportTest extends PluginTest {
    private static final TestAuthority AUTHORITY = new TestAuthority();
    private static final Issued SERVER = AUTHORITY.issue("127.0.0.1");

    private final int port = Mosquitto.freePort();

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Mosquitto listening(String protocol, String... more) throws IOException {
        List<String> lines = new ArrayList<>(List.of("listener " + port + " 127.0.0.1"));
        if (protocol.startsWith("ws")) {
            lines.addAll(List.of("protocol websockets", "socket_domain ipv4"));
        }
        if (protocol.equals("mqtts") || protocol.equals("wss")) {
            lines.add("cafile " + file("ca.pem", AUTHORITY.certificate()));
            lines.add("certfile " + file("server.pem", SERVER.certificate()));
            lines.add("keyfile " + file("server.key", SERVER.key()));
        }
        lines.addAll(List.of(more));
        return mosquitto(lines.toArray(String[]::new));
    }

    private String over(String protocol) {
        String trust = protocol.equals("mqtts") || protocol.equals("wss")
                ? "'CaCertificate': '" + folder.resolve("ca.pem") + "', "
                : "";
        return "'Protocol': '" + protocol + "', " + trust;
    }

    @ParameterizedTest
    @CsvSource({
        "3.1,mqtt", "3.1,mqtts", "3.1,ws", "3.1,wss",
        "3.1.1,mqtt", "3.1.1,mqtts", "3.1.1,ws", "3.1.1,wss",
        "5,mqtt", "5,mqtts", "5,ws", "5,wss"
    })
    void carriesAnyLegalTopicAndSkipsWhatIsTooLarge(String version, String protocol) throws Exception {
        listening(protocol);
        String keys = version(version) + over(protocol);
        String odd = "in/炉（１）/🔥";
        String large = "x".repeat(5000);
        In in = source(at(port, keys + "'MaxPacketBytes': 6000, " + reading("in/+", "in/炉（１）/#")))
                .running();
        Out out = destination(at(port, keys + sending("out/#", "in/[topic.2]", "'PayloadFormat': 'Raw'")));
        Out deep = destination(
                at(port, keys + sending("out/#", odd, "'PayloadFormat': 'Raw', 'Qos': 2")),
                new RecordingDestinationContext("deep"));

        out.write(raw("out/a", "1"), raw("out/big", large + large), raw("out/b", large));
        deep.write(raw("out/c", "2"));

        in.stores("1", large, "2");
        assertThat(in.context().stored()).extracting(Message::topic).containsExactly("in/a", "in/b", odd);
        assertThat(in.context().refused())
                .extracting(
                        refusal -> refusal.message().topic(),
                        refusal -> refusal.payloadBytes(),
                        refusal -> refusal.message().payload().length)
                .containsExactly(tuple("in/big", 10_000L, 4096));
        assertThat(in.context().counter("skipped")).isEqualTo(1);
        assertThat(in.context().counter("reconnects")).isZero();
    }

    @Test
    void aMessageMaySpanWebSocketFrames() throws Exception {
        Subscriber subscriber = keep(new Subscriber(listening("ws").port(), "#"));
        String large = String.join(",", numbers(50_000));

        destination(at(port, over("ws") + forwarding(""))).write(raw("a", large));

        assertThat(subscriber.awaitCount(1).get(0).text()).isEqualTo(large);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mqtts", "wss"})
    void refusesACertificateOfAnotherHostOrAuthority(String protocol) throws Exception {
        listening(protocol);
        String otherName = at(port, over(protocol) + forwarding("")).replace("127.0.0.1", "localhost");
        String untrusted = at(port, "'Protocol': '" + protocol + "', " + forwarding(""));

        for (String config : List.of(otherName, untrusted)) {
            assertThatThrownBy(() -> destination(config))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("certificate is not accepted");
        }
    }

    @Test
    void presentsAClientCertificate() throws Exception {
        listening("mqtts", "require_certificate true");
        Issued client = AUTHORITY.issue("hub");
        String identity = "'ClientCertificate': '" + file("hub.pem", client.certificate()) + "', 'ClientKey': '"
                + file("hub.key", client.key()) + "', ";

        assertThatThrownBy(() -> destination(at(port, over("mqtts") + forwarding(""))))
                .hasMessageContaining("Cannot connect");
        assertThat(destination(at(port, over("mqtts") + identity + forwarding("")))
                        .write(raw("a", "1"))
                        .rejections())
                .isEmpty();
    }

    @Test
    void offersOnlyTheGivenTlsVersion() throws Exception {
        listening("mqtts", "tls_version tlsv1.3");

        assertThatThrownBy(() -> destination(at(port, over("mqtts") + "'TlsVersion': '1.2', " + forwarding(""))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("TlsVersion");
        assertThat(destination(at(port, over("mqtts") + "'TlsVersion': '1.3', " + forwarding("")))
                        .write(raw("a", "1"))
                        .rejections())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1", "3.1.1", "5"})
    void aWrongPasswordIsTheSetUpsFault(String version) throws Exception {
        int guarded = mosquitto(Mosquitto.login(folder, "hub", "sécret")).port();
        String user = version(version) + "'Username': 'hub', 'Password': ";

        assertThatThrownBy(() -> destination(at(guarded, user + "'guess', " + forwarding(""))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("not authorized")
                .hasMessageNotContaining("guess");
        source(at(guarded, user + "'guess', " + reading("#")))
                .reaches(Status.CONFIGURATION_ERROR)
                .stop();
        source(at(guarded, user + "'sécret', " + reading("#"))).running();
    }

    @ParameterizedTest
    @CsvSource({"3.1.1,mqtt", "5,mqtt", "3.1.1,ws", "3.1,mqtts"})
    void announcesItsComingAndEveryGoingButNoCheck(String version, String protocol) throws Exception {
        Mosquitto broker = listening(protocol);
        Subscriber watcher = keep(new Subscriber(broker.port(), "state"));
        TcpProxy link = keep(new TcpProxy(port));
        String keys = version(version) + over(protocol)
                + "'Birth': {'Topic': 'state', 'Payload': 'up', 'Retain': true}, 'Will': {'Topic': 'state', 'Payload': 'down'}, ";
        In in = source(at(link.port(), keys + reading("in/#"))).running();

        sources.check(Setups.source(sources, at(link.port(), keys + reading("in/#"))), in.context());
        destinations.check(
                Setups.destination(destinations, at(port, keys + sending("x", "y", ""))),
                new RecordingDestinationContext());
        assertThat(in.context().reports())
                .extracting(report -> report.status())
                .containsExactly(Status.CONNECTING, Status.RUNNING);
        link.cut();
        watcher.awaitCount(3);
        in.running().stop();

        soon().untilAsserted(() -> assertThat(watcher.texts()).containsExactly("up", "down", "up", "down"));
        assertThat(watcher.received().get(0).retained()).isTrue();
    }

    @Test
    void namesWhyItCannotConnect() throws Exception {
        ScriptedBroker silent = scriptedBroker();

        assertThatThrownBy(() -> destination(at(port, forwarding(""))))
                .isInstanceOf(UnavailableException.class)
                .hasMessage("Cannot connect to 127.0.0.1:" + port + ": Connection refused");
        assertThatThrownBy(() -> destination(at(silent.port(), "'ConnectTimeout': '1s', " + forwarding(""))))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("no answer within ConnectTimeout");
    }
}
