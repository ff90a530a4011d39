package io.tagwell.engine.config;

import static io.tagwell.engine.config.TestHome.bridge;
import static io.tagwell.engine.config.TestHome.destination;
import static io.tagwell.engine.config.TestHome.settingsOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new TestHome(folder);
    }

    @AfterEach
    void close() {
        home.close();
    }

    @Test
    void firstStartCreatesWhatIsMissingAndRunsOnDefaults() throws IOException {
        assertThat(home.open().snapshot())
                .isEqualTo(new ConfigSnapshot(HubSettings.DEFAULTS, List.of(), List.of(), true, List.of()));
        assertThat(home.path.resolve("config/model")).isDirectory();
        assertThat(home.path.resolve("deploy")).isDirectory();
        assertThat(home.events).isEmpty();
    }

    @Test
    void aFileAsPeopleTypeItMeansTheSameAsACleanOne() throws IOException {
        ConfigSnapshot clean = home.records("{'bridges':{'b':" + bridge("'Host':'h','Port':1884,") + "}}")
                .open()
                .snapshot();

        home.records("""
                \uFEFF// plant\r
                {'Bridges': {'b': {'Type': 'mqtt', 'ENABLED': 'True', /* soon */ 'Config': {'host': 'h', 'PORT': '1884',\r
                  'subscriptions': {'all': {'mode': 'TOPIC', 'topicfilter': 'a/#', 'topic': 'out',},},}, # last\r
                  'description': 'x', 'metadata': {'owner': {'team': 7}}}}}
                """);

        assertThat(home.open().snapshot()).isEqualTo(clean);
        assertThat(clean.destinations().get(0).binding()).isNotNull();
    }

    @Test
    void oneBadRecordFailsAloneAndKeepsItsSelection() throws IOException {
        Configuration config = home.records("{'bridges':{'typo':" + bridge("'UseTsl':true,'Port':0,") + ",'twice':"
                        + bridge("'Host':'a','Host':'b',") + ",'junk':7,'good':" + bridge("") + "}}")
                .open();

        DestinationConfig typo = destination(config, "typo");
        assertThat(typo.binding()).isNull();
        assertThat(typo.error()).contains("config:UseTsl: Unknown key. The nearest known one is UseTls", "config:Port");
        assertThat(typo.subscriptions())
                .containsExactly(new DestinationConfig.Entry(
                        "all", new Selection(TopicFilter.parse("a/#"), false, false, false)));
        assertThat(destination(config, "twice").error()).isEqualTo("config:Host: Given twice");
        assertThat(destination(config, "junk").subscriptions()).isNull();
        assertThat(destination(config, "good").binding()).isNotNull();
        assertThat(config.snapshot().fileErrors()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                                               | At least one is required
            [{'TopicFilter':'#'}]                                            | under a name of its own
            {'s':{'Topic':'t'}}                                              | s:TopicFilter: A value is required
            {'s':{'Topic':'t','TopicFilter':'a/#/b'}}                        | must be a whole level
            {'s':{'Topic':'t','TopicFilter':'a','PayloadFormat':'raw'}}      | takes rows, not Raw
            {'s':{'Topic':'t','TopicFilter':'a','EmitFulRow':true}}          | nearest known one is EmitFullRow
            {'s':{'Topic':'t','Mode':'Type','Branch':'b'}}                   | required in Type mode
            """)
    void saysWhatIsWrongWithSubscriptions(String subscriptions, String fault) throws IOException {
        home.records("{'bridges':{'b':{'type':'MQTT','config':{'Subscriptions':" + subscriptions + "}}}}");

        assertThat(destination(home.open(), "b").error()).contains(fault);
    }

    @Test
    void followsPluginsAndAsksThemOnlyAboutWhatChanged() throws IOException {
        Configuration config = home.records(
                        "{'bridges':{'a':" + bridge("'Username':'guest',") + ",'b':" + bridge("'Host':'1',") + "}}")
                .open();
        List<ConfigSnapshot> seen = new ArrayList<>();
        config.follow(seen::add);
        assertThat(destination(config, "a").warnings()).containsExactly("config:Username: Guests may not publish");

        home.records("{'bridges':{'a':" + bridge("'username':'guest',") + ",'b':" + bridge("'Host':'2',") + "}}");
        config.reload();
        config.reload();
        assertThat(home.validations).hasValue(3);
        assertThat(seen).hasSize(2);
        assertThat(seen.get(1).destinations().get(0))
                .isEqualTo(seen.get(0).destinations().get(0));

        home.plugins.remove(home.destination);
        DestinationConfig waiting = seen.get(2).destinations().get(0);
        assertThat(waiting.binding()).isNull();
        assertThat(waiting.error()).isNull();
        assertThat(waiting.subscriptions())
                .isEqualTo(seen.get(0).destinations().get(0).subscriptions());
    }

    @Test
    void aPluginThatThrowsFaultsItsRecordAndLeaksNoSecret() throws IOException {
        home.records("{'bridges':{'a':" + bridge("'Username':'throws','Password':'hunter2',") + "}}");

        assertThat(destination(home.open(), "a").error()).contains("bad ********");
        assertThat(home.events)
                .singleElement()
                .asString()
                .startsWith("ERROR ERROR a ")
                .doesNotContain("hunter2");
    }

    @Test
    void aRecordTakesFromItsBrokerDefinitionWhatItDoesNotGive() throws IOException {
        Configuration config = home.records("{'brokers':{'plant':{'Host':'h','Port':1,'Username':'u','Password':'p'},"
                        + "'bad':{'Host':'h','Prot':1}},'bridges':{'a':"
                        + bridge("'Broker':'Plant','port':2,'Host':'','Username':'',") + ",'own':"
                        + bridge("'Broker':'Built-In',") + ",'typo':" + bridge("'Broker':'plnt',") + ",'c':"
                        + bridge("'Broker':'bad',") + "}}")
                .open();

        Settings merged = settingsOf(config, "a");
        assertThat(merged.get(BrokerSettings.HOST)).isEqualTo("h");
        assertThat(merged.get(BrokerSettings.PORT)).isEqualTo(2);
        assertThat(merged.get(BrokerSettings.PASSWORD)).isEqualTo("p");
        assertThat(merged.find(BrokerSettings.USERNAME)).isEmpty();
        assertThat(settingsOf(config, "own").get(BrokerSettings.BROKER)).isEqualTo("built-in");
        assertThat(destination(config, "typo").error()).endsWith("The nearest known one is plant");
        assertThat(destination(config, "c").error()).contains("bad is faulty: Prot");
        assertThat(config.snapshot().fileErrors()).singleElement().asString().contains("brokers:bad:Prot");
    }

    @Test
    void theEnvironmentOverridesOneValueOrGivesAWholeRecord() throws IOException {
        home.environment.putAll(Map.of(
                "SETTINGS__HTTP__PORT", "80",
                "settings__Queue__ChannelCapacity", "many",
                "brokers__plant__Host", "from-env",
                "bridges__b__config__Port", "9",
                "sources__s__type", "MQTT",
                "sources__s__config__Subscriptions__0__TopicFilter", "x/#",
                "sources__s__config__Subscriptions__10__TopicFilter", "z/#",
                "sources__s__config__Subscriptions__2__TopicFilter", "y/#"));
        Configuration config = home.records("{'brokers':{'plant':{'Host':'h'}},'bridges':{'b':"
                        + bridge("'Broker':'plant','port':1,") + "}}")
                .open();

        assertThat(config.snapshot().settings().http().port()).isEqualTo(80);
        assertThat(config.snapshot().fileErrors())
                .singleElement()
                .asString()
                .contains("settings__Queue__ChannelCapacity");
        assertThat(settingsOf(config, "b").get(BrokerSettings.HOST)).isEqualTo("from-env");
        assertThat(settingsOf(config, "b").get(BrokerSettings.PORT)).isEqualTo(9);
        assertThat(requireNonNull(config.snapshot().sources().get(0).binding())
                        .settings()
                        .get(TestHome.FILTERS))
                .extracting(entry -> entry.get(TestHome.FILTER))
                .containsExactly("x/#", "y/#", "z/#");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                              | line 1, column 1: The file is empty
            {'Password': hunter2}           | Expected a JSON value
            {'Password': 'hunter2           | ends too soon
            {'a': 'hunter2' 'b': 1}         | line 1, column 17: Expected a comma
            {hunter2: 1}                    | Expected a key
            {'a': 'C:\\hunter2'}            | backslash
            {'KeepAlive': 00:00:15}         | in double quotes
            {'a': ['hunter2'}}              | does not match
            {} {'a': 'hunter2'}             | There is more
            {'bridges': [{'a': 'hunter2'}]} | under each id
            ```json {'a': 'hunter2'}        | only comments before
            {\u00a0'a': 'hunter2'}          | no-break space
            {'a':\u00a0'hunter2'}           | no-break space
            {\u201ca\u201d: 'hunter2'}      | quote
            {'bridges': {}, 'Bridges': {}}  | Given twice
            """)
    void aFileThatDoesNotParseLeavesTheLastGoodAndIsNotQuoted(String text, String fault) throws IOException {
        Configuration config =
                home.records("{'bridges':{'b':" + bridge("") + "}}").open();
        List<DestinationConfig> good = config.snapshot().destinations();

        home.records(text);
        config.reload();

        assertThat(config.snapshot().destinations()).isEqualTo(good);
        assertThat(config.snapshot().fileErrors())
                .singleElement()
                .asString()
                .contains(fault)
                .doesNotContain("hunter");
        assertThat(home.open().snapshot().recordsKnown()).isFalse();
    }

    @Test
    void aVariableForARecordThatIsGoneIsNamed() throws IOException {
        home.environment.put("bridges__old__config__Password", "hunter2");

        assertThat(destination(home.open(), "old").error()).contains("comes from bridges__old__config__Password");
    }

    @Test
    void readsUtf16ButDoesNotRewriteIt() throws IOException {
        home.records("{'bridges':{'b':" + bridge("'Host':'süd',") + "}}");
        Files.writeString(
                home.path.resolve(ConfigFile.RECORDS), home.read(ConfigFile.RECORDS), StandardCharsets.UTF_16);
        Configuration config = home.open();

        assertThat(settingsOf(config, "b").get(BrokerSettings.HOST)).isEqualTo("süd");
        assertThatThrownBy(() -> config.destinations().delete("b")).hasMessageContaining("only UTF-8");
    }

    @Test
    void watchesAFileThatVanishesAndIsRenamedIntoPlace() throws IOException {
        Configuration config =
                home.records("{'bridges':{'b':" + bridge("'Host':'1',") + "}}").open();
        config.watch();
        Path file = home.path.resolve(ConfigFile.RECORDS);
        String saved = Files.readString(file).replace("\"1\"", "\"2\"");

        Files.delete(file);
        await().until(() -> config.snapshot().fileErrors().toString().contains("missing"));
        assertThat(settingsOf(config, "b").get(BrokerSettings.HOST)).isEqualTo("1");

        Files.move(Files.writeString(file.resolveSibling("new"), saved), file, StandardCopyOption.ATOMIC_MOVE);
        await().until(() -> settingsOf(config, "b").get(BrokerSettings.HOST).equals("2"));
        assertThat(config.snapshot().fileErrors()).isEmpty();
    }

    @Test
    void validatesOfflineAndWritesNothing() throws IOException {
        home.records("{'sorces':{},'bridges':{'a':" + bridge("'Port':0,") + ",'b':"
                + bridge("").replace("MQTT", "MQT") + "}}");

        assertThat(Configuration.validate(home.path, Map.of(), home.plugins))
                .extracting(Finding::file, Finding::path, Finding::error)
                .containsExactly(
                        tuple("config/bridge.config", "sorces", true),
                        tuple("config/bridge.config", "bridges:a:config:Port", true),
                        tuple("config/bridge.config", "bridges:b:type", true));
        try (Stream<Path> all = Files.walk(home.path)) {
            assertThat(all).hasSize(3);
        }
    }

    @Test
    void theHubKeepsItsIdAndNameAndRefusesANewerFile() throws IOException {
        HubIdentity first = HubIdentity.open(home.path, new LocalDisk());
        first.rename(" Line 1 ");
        assertThatThrownBy(() -> first.rename(" ")).isInstanceOf(ConfigException.Invalid.class);

        HubIdentity again = HubIdentity.open(home.path, new LocalDisk());
        assertThat(again.id()).isEqualTo(first.id());
        assertThat(again.name()).isEqualTo("Line 1");

        Files.writeString(home.path.resolve("data/identity.json"), "{\"version\": 2}");
        assertThatThrownBy(() -> HubIdentity.open(home.path, new LocalDisk())).hasMessageContaining("newer version");
    }
}
