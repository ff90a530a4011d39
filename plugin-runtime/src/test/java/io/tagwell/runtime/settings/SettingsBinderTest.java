package io.tagwell.runtime.settings;

import static io.tagwell.api.mqtt.BrokerSettings.ALL;
import static io.tagwell.api.mqtt.BrokerSettings.CLIENT_ID;
import static io.tagwell.api.mqtt.BrokerSettings.HOST;
import static io.tagwell.api.mqtt.BrokerSettings.KEEP_ALIVE;
import static io.tagwell.api.mqtt.BrokerSettings.PASSWORD;
import static io.tagwell.api.mqtt.BrokerSettings.PORT;
import static io.tagwell.api.mqtt.BrokerSettings.WILL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsBinderTest {
    private final ProblemList problems = new ProblemList();

    private BoundSettings bind(List<Setting<?>> settings, String json) throws IOException {
        return SettingsBinder.bind(settings, new ObjectMapper().readTree(json.replace('\'', '"')), "", problems);
    }

    @Test
    void spellingDoesNotChangeTheValues() throws IOException {
        BoundSettings clean = bind(
                ALL, "{'Host':'h','Port':1884,'UseTls':true,'Password':'1234','MqttVersion':'5','KeepAlive':'15s'}");
        BoundSettings typed = bind(
                ALL,
                "{'HOST':' h ','port':'1884','usetls':'True','Password':1234,'mqttversion':5.0,'Will':null,"
                        + "'ClientId':'','ConnectTimeout':''}");

        assertThat(problems.all()).isEmpty();
        assertThat(typed).isEqualTo(clean).hasSameHashCodeAs(clean).isNotEqualTo(bind(ALL, "{'Host':'h'}"));
        assertThat(typed.get(PORT)).isEqualTo(1884);
        assertThat(typed.find(CLIENT_ID)).isEmpty();
    }

    @Test
    void reportsEveryFaultTogether() throws IOException {
        bind(
                ALL,
                "{'UseTsl':true,'HostName':'h','Port':70000,'KeepAlive':30,'Will':{'Qos':3},'Username':'a','username':'b'}");

        assertThat(problems.errors())
                .extracting(Problem::path)
                .containsExactlyInAnyOrder(
                        "UseTsl", "HostName", "Port", "KeepAlive", "Will:Topic", "Will:Qos", "Username");
        assertThat(problems.errorText())
                .contains("UseTsl: Unknown key. The nearest known one is UseTls")
                .contains("HostName: Unknown key. The nearest known one is Host")
                .contains("from 1 to 65535", "one of AtMostOnce, AtLeastOnce, ExactlyOnce", "as Username and username");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'1.000'", "'1,000'", "1.5", "1e999", "true", "[1]", "'ten'"})
    void refusesWhatIsNotClearlyAWholeNumber(String value) throws IOException {
        assertThat(bind(ALL, "{'Port':" + value + "}").find(PORT)).isEmpty();
        assertThat(problems.errorText()).startsWith("Port: Expected a whole number");
    }

    @Test
    void knowsItsSecretsAtAnyDepthAndNeverShowsThem() throws IOException {
        List<Setting<?>> settings = List.of(
                Setting.integer("Pin", 0, 9).secret(),
                Setting.textMap("Headers").secret(),
                Setting.groupList("Brokers", List.of(PASSWORD)));

        BoundSettings bound =
                bind(settings, "{'Pin':'s3-pin','Headers':{'Key':'s3-key'},'Brokers':[{'Password':'s3-key-2'}]}");

        assertThat(bound.secrets()).containsExactlyInAnyOrder("s3-pin", "s3-key", "s3-key-2");
        assertThat(bound + " " + problems).contains("Pin: Expected").doesNotContain("s3");
        assertThat(BoundSettings.scrub("sent s3-key-2", bound.secrets())).isEqualTo("sent ********");
    }

    @Test
    void parsesTemplatesAndTheirDefaults() throws IOException {
        BoundSettings bound = bind(
                List.of(
                        Setting.template("Topic", Escaping.MQTT_TOPIC),
                        Setting.template("Key", Escaping.NONE, "[instance.uri]"),
                        Setting.template("Path", Escaping.URL_PATH)),
                "{'Topic':'a/[topic.path]','Path':'{instanceUri}'}");

        assertThat(bound.templates()).containsOnlyKeys("Topic", "Key");
        assertThat(problems.errorText()).startsWith("Path: {instanceUri} is not a token");
    }

    @Test
    void blankTextAndAnEmptyListAreMissing() throws IOException {
        bind(
                List.of(
                        HOST.required(),
                        Setting.textList("A").required(),
                        Setting.textList("B").required()),
                "{'Host':' ','A':[]}");

        assertThat(problems.errors()).extracting(Problem::path).containsExactly("Host", "A", "B");
    }

    @Test
    void describesSettingsForForms() {
        JsonNode form = SettingsForm.describe(List.of(KEEP_ALIVE, PASSWORD, WILL));

        assertThat(form.at("/0/default").asText()).isEqualTo("15s");
        assertThat(form.at("/1/secret").asBoolean()).isTrue();
        assertThat(form.at("/2/members/2/options/1").asText()).isEqualTo("AtLeastOnce");
    }
}
