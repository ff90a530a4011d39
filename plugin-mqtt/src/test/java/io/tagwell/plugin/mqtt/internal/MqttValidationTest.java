package io.tagwell.plugin.mqtt.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.settings.Settings;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.testkit.Setups;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MqttValidationTest extends PluginTest {
    @ParameterizedTest
    @CsvSource({
        "a/b#, whole level",
        "a/#/b, the last",
        "a+/b, whole level",
        "$SYS/#, starts with $",
        "$share/g/$SYS/#, starts with $",
        "$share/g, shared subscription",
        "$share/g/, shared subscription",
        "$share//a, shared subscription",
        "$share/+/a, shared subscription",
        "a\\tb, U+0009",
        "fine/.*[, listed twice"
    })
    void aFaultyFilterIsNamed(String filter, String cause) {
        assertThat(Setups.problems(sources, at(1, reading("fine/.*[", filter))).errorText())
                .contains("Subscriptions:1:TopicFilter", cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'Port': 1883                                                     | Host is missing
            'Host': 'tcp://broker'                                           | only a name
            'Host': 'broker:1883'                                            | only a name
            'Host': 'b', 'CaCertificate': 'ca.pem'                           | in the clear
            'Host': 'b', 'Protocol': 'ws', 'TlsVersion': '1.3'               | in the clear
            'Host': 'b', 'UseTls': true, 'ClientKey': 'k.pem'                | go together
            'Host': 'b', 'Protocol': 'ws', 'WebSocketPath': '/a\\r\\nX: y'   | not the path of a URL
            'Host': 'b', 'Password': 'p'                                     | needs a Username
            'Host': 'b', 'Username': 'u', 'Password': '🔑'                   | MqttVersion 5
            'Host': 'b', 'MqttVersion': '3.1', 'ClientId': 'abcdefghijklmnopqrstuvwx' | 23 characters
            'Host': 'b', 'Will': {'Topic': 'state/#'}                        | wildcards
            'Broker': 'built-in', 'Host': 'b'                                | built-in broker
            """)
    void aFaultyConnectionIsAnErrorOfEither(String keys, String cause) {
        assertThat(Setups.problems(sources, "{" + keys + ", " + reading("a") + "}")
                        .errorText())
                .contains(cause);
        assertThat(Setups.problems(destinations, "{" + keys + ", " + forwarding("") + "}")
                        .errorText())
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"mqtt,false,1883", "mqtt,true,8883", "mqtts,false,8883", "ws,false,80", "ws,true,443", "wss,false,443"})
    void thePortFollowsTheProtocol(String protocol, boolean tls, int port) {
        Settings settings = Setups.source(
                sources,
                "{'Host': '[::1]', 'Protocol': '" + protocol + "', 'UseTls': " + tls + ", " + reading("a") + "}");

        assertThat(new BrokerDefinition(settings).port()).isEqualTo(port);
        assertThat(new BrokerDefinition(settings).host()).isEqualTo("::1");
    }

    @Test
    void aSourceNeedsAFilter() {
        assertThat(Setups.problems(sources, at(1, reading())).errorText()).contains("Subscriptions");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "plant/+/[topic.2]", "plant/#"})
    void anEmptyTopicOrAWildcardIsAnError(String topic) {
        assertThat(Setups.problems(destinations, at(1, sending("#", topic, ""))).errorText())
                .contains("Subscriptions:all:Topic");
    }

    @ParameterizedTest
    @CsvSource({"plant/#, all, 1", "plant/#, [topic.path], 0", "plant/oven, oven, 0"})
    void manyInstancesOnOneTopicIsAWarning(String filter, String topic, int warnings) {
        var problems = Setups.problems(destinations, at(1, sending(filter, topic, "")));

        assertThat(problems.hasErrors()).isFalse();
        assertThat(problems.all()).hasSize(warnings);
    }
}
