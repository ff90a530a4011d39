package io.tagwell.engine.config;

import static io.tagwell.engine.config.TestHome.bridge;
import static io.tagwell.engine.config.TestHome.destination;
import static io.tagwell.engine.config.TestHome.json;
import static io.tagwell.engine.config.TestHome.settingsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordEditorTest {
    private static final String PLANT =
            "'brokers':{'plant':{'Host':'h','Password':'hunter2'},'other':{'Host':'o','Password':'o2'}}";

    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new TestHome(folder);
    }

    @AfterEach
    void close() {
        assertThat(home.events.toString()).doesNotContain("hunter2");
        home.close();
    }

    private Configuration open(String keys) throws IOException {
        return home.records("{" + PLANT + ",'bridges':{'b':" + bridge(keys) + "}}")
                .open();
    }

    private void assertRefused(ThrowingCallable edit, Class<?> kind, String message) throws IOException {
        String before = home.read(ConfigFile.RECORDS);
        assertThatThrownBy(edit)
                .isInstanceOf(kind)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
        assertThat(home.read(ConfigFile.RECORDS)).isEqualTo(before);
    }

    @Test
    void aCreatedRecordIsInForceAtOnceWithItsSecretsEncrypted() throws IOException {
        Configuration config = home.open();

        ObjectNode view = config.destinations().create(json(bridge("'Password':'hunter2','Headers':{'K':'hunter2'},")));

        String id = view.get("id").asText();
        assertThat(id).matches("brg_[0-9a-f]{6}");
        assertThat(view.at("/config/Password").asText()).isEqualTo("********");
        assertThat(config.destinations().list()).containsExactly(view);
        assertThat(view + home.read(ConfigFile.RECORDS))
                .contains("tagwell-secret:1:")
                .doesNotContain("hunter2");
        assertThat(Files.getPosixFilePermissions(home.path.resolve(ConfigFile.SECRET_KEY)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(settingsOf(config, id).get(BrokerSettings.PASSWORD)).isEqualTo("hunter2");
        assertThat(settingsOf(home.open(), id).get(TestHome.HEADERS)).containsEntry("K", "hunter2");

        Files.delete(home.path.resolve(ConfigFile.SECRET_KEY));
        config.reload();
        assertThat(destination(config, id).error()).contains("config/secret.key: The file is missing");
        config.destinations().replace(id, json(bridge("'Password':'new','Headers':null,")));
        assertThat(settingsOf(config, id).get(BrokerSettings.PASSWORD)).isEqualTo("new");
    }

    @Test
    void editsStartFromTheDiskAndKeepWhatTheOperatorWrote() throws IOException {
        Configuration config = home.open();
        String typed = "\uFEFF// Größe 🏭\r\n{'bridges': {\r\n\t/* keep */ 'a' :" + bridge("'Host':  'h', ")
                + " // ours\r\n}}";
        String before = home.records(typed).read(ConfigFile.RECORDS);

        String id = config.destinations().create(json(bridge(""))).get("id").asText();
        assertThat(config.snapshot().destinations()).hasSize(2);
        config.destinations().delete(id);
        assertThat(home.read(ConfigFile.RECORDS)).isEqualTo(before);

        config.destinations().replace("a", json(bridge("'Host':'g',")));
        assertThat(home.read(ConfigFile.RECORDS)).isEqualTo(before.replace("\"h\"", "\"g\""));
    }

    @Test
    void refusesWithTheCause() throws IOException {
        Configuration config = open("'Broker':'plant',");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();

        assertRefused(() -> editor.get("x"), ConfigException.NotFound.class, "no destination x");
        assertRefused(() -> editor.delete("x"), ConfigException.NotFound.class, "no destination x");
        assertRefused(() -> editor.create(json("[]")), ConfigException.Invalid.class, "JSON object");
        assertRefused(() -> editor.create(json("{'type':'MQT'}")), ConfigException.Invalid.class, "one is MQTT");
        assertRefused(
                () -> editor.create(json(bridge("'Password':'********',"))), ConfigException.Invalid.class, "mask");
        assertRefused(
                () -> editor.create(json(bridge("'Password':'tagwell-secret:1:AAAA',"))),
                ConfigException.Invalid.class,
                "not its encrypted form");
        assertThatThrownBy(() -> editor.create(json(bridge("'Port':0,'Hst':1,"))))
                .isInstanceOfSatisfying(
                        ConfigException.Invalid.class,
                        e -> assertThat(e.problems())
                                .extracting(Problem::path)
                                .containsExactly("config:Hst", "config:Port"));
        assertRefused(() -> config.brokers().delete("plant"), ConfigException.Conflict.class, "in use by b");
        assertRefused(
                () -> config.brokers().create(json("{'name':'PLANT','Host':'x'}")),
                ConfigException.Conflict.class,
                "already");
        assertRefused(
                () -> config.brokers().create(json("{'name':'built-in','Host':'x'}")),
                ConfigException.Invalid.class,
                "taken");

        home.records("{'bridges': {");
        assertRefused(() -> editor.delete("b"), ConfigException.Conflict.class, "line 1, column 14");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "'Password':'********',"})
    void aStoredSecretIsKeptUnlessAnAddressChanges(String password) throws IOException {
        Configuration config = open("'Host':'h','Password':'hunter2',");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();

        JsonNode sameAddress = json(bridge(password + "'host':'h','UseTls':false,'Username':'u',"));
        assertThat(editor.draft("b", sameAddress).settings().get(BrokerSettings.PASSWORD))
                .isEqualTo("hunter2");
        assertThat(settingsOf(config, "b").find(BrokerSettings.USERNAME)).isEmpty();
        editor.replace("b", sameAddress);
        assertThat(settingsOf(config, "b").get(BrokerSettings.PASSWORD)).isEqualTo("hunter2");

        for (String moved : List.of("'Host':'x',", "'Host':'h','UseTls':true,", "'Broker':'other',")) {
            JsonNode body = json(bridge(password + moved));
            assertRefused(() -> editor.replace("b", body), ConfigException.Invalid.class, "give this secret again");
            assertRefused(() -> editor.draft("b", body), ConfigException.Invalid.class, "give this secret again");
        }
        editor.replace("b", json(bridge("'Host':'x','Password':null,")));
        assertThat(settingsOf(config, "b").find(BrokerSettings.PASSWORD)).isEmpty();
    }

    @Test
    void aDefinitionsSecretGoesOnlyToItsOwnAddress() throws IOException {
        Configuration config = open("'Broker':'plant',");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();
        JsonNode redirected = json(bridge("'Broker':'plant','Host':'x',"));

        assertRefused(() -> editor.replace("b", redirected), ConfigException.Invalid.class, "cannot use that one's");
        assertRefused(() -> editor.create(redirected), ConfigException.Invalid.class, "cannot use that one's");
        assertRefused(() -> editor.draft(null, redirected), ConfigException.Invalid.class, "cannot use that one's");

        editor.replace("b", json(bridge("'Broker':'other',")));
        assertThat(settingsOf(config, "b").get(BrokerSettings.PASSWORD)).isEqualTo("o2");

        editor.replace("b", json(bridge("'Broker':'plant','Host':'x','Password':'',")));
        assertThat(settingsOf(config, "b").find(BrokerSettings.PASSWORD)).isEmpty();
        assertRefused(
                () -> editor.replace("b", json(bridge("'Broker':'plant','Host':'x','Password':null,"))),
                ConfigException.Invalid.class,
                "cannot use that one's");
    }

    @Test
    void entriesOfBrokersNameDefinitionsUnderTheSameRules() throws IOException {
        Configuration config = open("'Brokers':['Plant',{'Broker':'other','ClientId':'c'},{'Host':'x'}],");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();

        assertThat(settingsOf(config, "b").get(TestHome.BROKERS))
                .extracting(entry -> entry.get(BrokerSettings.HOST) + " "
                        + entry.find(BrokerSettings.PASSWORD).orElse("none"))
                .containsExactly("h hunter2", "o o2", "x none");
        assertThat(editor.get("b").at("/config/Brokers/0").asText()).isEqualTo("Plant");
        assertRefused(() -> config.brokers().delete("plant"), ConfigException.Conflict.class, "b");
        assertRefused(
                () -> editor.replace("b", json(bridge("'Brokers':['plant','othr'],"))),
                ConfigException.Invalid.class,
                "nearest known one is other");
        assertRefused(
                () -> editor.replace("b", json(bridge("'Brokers':[{'Broker':'plant','Host':'x'}],"))),
                ConfigException.Invalid.class,
                "cannot use that one's");

        editor.replace("b", json(bridge("'Brokers':['other',{'Host':'y'}],")));
        editor.replace("b", json(bridge("'Brokers':'plant',")));
        assertThat(settingsOf(config, "b").get(TestHome.BROKERS).get(0).get(BrokerSettings.PASSWORD))
                .isEqualTo("hunter2");
    }

    @Test
    void anOverrideThatTheOperatorTypedKeepsItsInheritedSecretButGetsNoNewOne() throws IOException {
        Configuration config = open("'Broker':'plant','Host':'x',");

        config.destinations().replace("b", json(bridge("'Broker':'plant','Host':'x','Username':'u',")));

        assertThat(settingsOf(config, "b").get(BrokerSettings.PASSWORD)).isEqualTo("hunter2");
        assertRefused(
                () -> config.brokers().replace("plant", json("{'Host':'h','ClientKey':'k'}")),
                ConfigException.Conflict.class,
                "would take the new secret there");
    }

    @Test
    void aMovedDefinitionTakesNoStoredSecretAlong() throws IOException {
        Configuration config = open("'Broker':'plant','Password':'mine',");
        JsonNode moved = json("{'Host':'x','Password':'new'}");

        assertRefused(
                () -> config.brokers().replace("other", json("{'Host':'x'}")), ConfigException.Invalid.class, "again");
        assertRefused(() -> config.brokers().replace("plant", moved), ConfigException.Conflict.class, "b has its own");
        assertThat(config.brokers().draft("plant", moved).settings().get(BrokerSettings.HOST))
                .isEqualTo("x");
        assertThat(config.brokers().draft("plant", null).settings().get(BrokerSettings.PASSWORD))
                .isEqualTo("hunter2");
        home.plugins.remove(home.destination);
        assertRefused(() -> config.brokers().replace("plant", moved), ConfigException.Conflict.class, "b has its own");

        config.brokers().replace("plant", json("{'Host':'h','KeepAlive':'1m'}"));
        assertThat(config.brokers().get("plant").get("Password").asText()).isEqualTo("********");
    }

    @Test
    void theEnvironmentsValuesAreShownButNeverChangedOrWritten() throws IOException {
        home.environment.putAll(Map.of(
                "bridges__b__config__PORT", "1884",
                "bridges__b__config__Password", "from-env",
                "bridges__b__config__Will__Topic", "from-env"));
        Configuration config = open("'Host':'h','Port':1,");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();
        ObjectNode view = editor.get("b");
        assertThat(view.at("/environment/config:Port").asText()).isEqualTo("bridges__b__config__PORT");
        assertThat(view.at("/config/Password").asText()).isEqualTo("********");

        view.withObject("config").put("Port", 1884).put("Username", "u");
        editor.replace("b", view);
        assertThat(home.read(ConfigFile.RECORDS))
                .contains("\"Port\":1,", "\"u\"")
                .doesNotContain("from-env", "Will", "*");

        Class<?> conflict = ConfigException.Conflict.class;
        assertRefused(
                () -> editor.replace("b", json(bridge("'Host':'h','Port':2,"))), conflict, "bridges__b__config__PORT");
        assertRefused(() -> editor.replace("b", json(bridge("'Host':'x',"))), conflict, "bridges__b__config__Password");
        assertRefused(() -> editor.delete("b"), conflict, "bridges__b__config__");
    }

    @Test
    void aRecordThatIsFaultyOrHasNoPluginShowsNoSecretAndCanBeSwitchedOff() throws IOException {
        Configuration config = open("'Host':'h','Pasword':'hunter2','Password':123456,");
        RecordEditor<DestinationConfig.Binding> editor = config.destinations();
        assertThat(editor.get("b").toString()).contains("\"h\"").doesNotContain("hunter2", "123456");
        editor.replace("b", json("{'enabled':false}"));
        assertThat(destination(config, "b").enabled()).isFalse();

        home.plugins.remove(home.destination);
        ObjectNode view = editor.get("b");
        assertThat(view.toString()).doesNotContain("\"h\"", "hunter2", "123456");
        editor.replace("b", view.put("name", "renamed"));
        assertThat(destination(config, "b").name()).isEqualTo("renamed");
        assertThat(home.read(ConfigFile.RECORDS))
                .contains(bridge("'Host':'h','Pasword':'hunter2','Password':123456,")
                        .replace('\'', '"')
                        .substring(1, 80));

        view.withObject("config").put("Host", "x");
        assertRefused(() -> editor.replace("b", view), ConfigException.Conflict.class, "is not loaded");
    }
}
