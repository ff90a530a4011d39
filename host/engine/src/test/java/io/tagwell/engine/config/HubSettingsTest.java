package io.tagwell.engine.config;

import static io.tagwell.engine.config.TestHome.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.payload.DecoderRule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubSettingsTest {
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
    void theDefaultsWrittenOutAreTheDefaults() throws IOException {
        ObjectNode defaults = home.open().settings().get();
        defaults.remove("environment");

        ConfigSnapshot snapshot = home.settings(defaults.toString()).open().snapshot();

        assertThat(defaults.at("/Broker/Limits/MaxSessionExpiry").asText()).isEqualTo("7d");
        assertThat(snapshot.fileErrors()).isEmpty();
        assertThat(snapshot.settings()).isEqualTo(HubSettings.DEFAULTS);
    }

    @Test
    void decodersBecomeRulesAndOneBadEntryFailsAloneAtTheStart() throws IOException {
        ConfigSnapshot snapshot = home.settings("""
                        {'Ingest': {'TimeZone': 'europe/berlin', 'Decoders': [
                          {'TopicFilter': 'bad/#', 'TimeZone': 'Europe/Berln'},
                          {'TopicFilter': 'k/#', 'Format': 'JSON', 'TagList': {'List': 'tags'}, 'StaleAfter': '00:01:00'}]}}
                        """).open().snapshot();

        assertThat(snapshot.settings().ingest().decoders())
                .containsExactly(new DecoderRule(
                        TopicFilter.parse("k/#"),
                        "Json",
                        null,
                        ZoneId.of("Europe/Berlin"),
                        new DecoderRule.TagList("tags", "id", "v", "t", "q"),
                        false,
                        Duration.ofMinutes(1)));
        assertThat(snapshot.fileErrors())
                .singleElement()
                .asString()
                .contains("Decoders:0:TimeZone", "is Europe/Berlin");
    }

    @Test
    void aFormatLeftBlankIsAuto() throws IOException {
        home.settings("{'Ingest':{'Decoders':[{'TopicFilter':'#','Format':''}]}}");

        assertThat(home.open().snapshot().settings().ingest().decoders()).containsExactly(DecoderRule.guessing(null));
    }

    @Test
    void aBadValueKeepsTheLastGoodWhileTheRestChanges() throws IOException {
        Configuration config = home.settings("{'Http':{'Port':80},'Queue':{'ChannelCapacity':5},"
                        + "'Ingest':{'Decoders':[{'TopicFilter':'a'}]}}")
                .open();

        home.settings("{'Http':{'Port':'eighty','Host':'::1'},'Queue':3,'Ingest':{'Decoders':[{'TopicFilter':'a#'}]}}");
        config.reload();

        HubSettings settings = config.snapshot().settings();
        assertThat(settings.http()).isEqualTo(new HubSettings.Http("::1", 80, "0.0.0.0", 4572));
        assertThat(settings.queue().channelCapacity()).isEqualTo(5);
        assertThat(settings.ingest().decoders())
                .extracting(DecoderRule::filter)
                .containsExactly(TopicFilter.parse("a"));
        assertThat(config.snapshot().fileErrors()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'Broker':{'PublicHost':'mqtt://hub:1883'}}              | no scheme, port or path
            {'Broker':{'PublicHost':'0.0.0.0'}}                      | no scheme, port or path
            {'Broker':{'DisablePlaintext':true}}                     | needs Tls:Enabled
            {'Broker':{'Limits':{'MaxTopicLevels':7}}}               | MaxTopicLevels
            {'Http':{'Host':''}}                                     | Http:Host: A value is required
            {'Http':{'Port':1,'Port':2}}                             | Http:Port: Given twice
            {'Broker':{'Prot':1}}                                    | nearest known one is Port
            {'Broker':{'Anonymous':{'Publish':['a+']}}}              | Publish:0
            {'Broker':{'Limits':{'MaxSessionExpiry':'24:00:00'}}}    | 24h or 1.00:00:00
            """)
    void reportsAFaultAndRunsOnTheDefault(String text, String fault) throws IOException {
        ConfigSnapshot snapshot = home.settings(text).open().snapshot();

        assertThat(snapshot.fileErrors()).singleElement().asString().contains(fault);
        assertThat(snapshot.settings()).isEqualTo(HubSettings.DEFAULTS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'Brnch':'a','Keep':'1d'}    | nearest known one is Branch
            {'Branch':'a'}               | A value is required
            {'Branch':'a','Keep':'90'}   | Keep
            {'Branch':'a/+','Keep':'9d'} | A branch has no wildcards
            {'Branch':'b/','Keep':'9d'}  | the same branch
            """)
    void oneWrongRetentionEntryPutsTheWholeListOutOfForce(String entry, String fault) throws IOException {
        ConfigSnapshot snapshot = home.settings(
                        "{'Historian':{'Retention':[{'Branch':'b','Keep':'1d'}," + entry + "]}}")
                .open()
                .snapshot();

        assertThat(snapshot.fileErrors().toString()).contains(fault, "None of this list applies");
        assertThat(snapshot.settings().retention()).isEmpty();
    }

    @Test
    void anotherProductsSectionsGetOneNoticeAndAreNeverShown() throws IOException {
        Configuration config = home.settings("{'Atlas':{'Port':1},'pulse':{'ClientSecret':'hunter2'},'Bridge':{}}")
                .open();
        config.reload();

        assertThat(config.snapshot().fileErrors()).isEmpty();
        assertThat(home.events).singleElement().asString().contains("WARNING", "Atlas, Pulse, Bridge");
        assertThat(config.settings().get().toString()).doesNotContain("hunter2");
    }

    @Test
    void aChangeWritesOnlyWhatDiffers() throws IOException {
        home.environment.put("settings__Http__Port", "80");
        Configuration config = home.settings("{\n  // ours\n  'queue': {'channelcapacity': 5 /* small */}\n}\n")
                .open();
        ObjectNode view = config.settings().get();
        assertThat(view.at("/environment/Http:Port").asText()).isEqualTo("settings__Http__Port");

        view.withObject("Queue").put("ChannelCapacity", 6);
        config.settings().change(view);

        assertThat(home.read(ConfigFile.SETTINGS))
                .isEqualTo("{\n  // ours\n  \"queue\": {\"channelcapacity\": 6 /* small */}\n}\n");
        assertThat(config.snapshot().settings().queue().channelCapacity()).isEqualTo(6);
        assertThat(config.settings()
                        .change(json("{'Queue':{'ChannelCapacity':null}}"))
                        .at("/Queue/ChannelCapacity")
                        .asInt())
                .isEqualTo(1024);
    }

    @Test
    void refusesAChangeThatIsFaultyOrTheEnvironmentsButNotForAnOlderFault() throws IOException {
        home.environment.put("settings__Http__Port", "80");
        SettingsEditor editor =
                home.settings("{'Disk':{'ReserveBytes':-1}}").open().settings();

        for (String patch : List.of("{'http':{'port':81}}", "{'Http':{'Port':null}}", "{'Http':null}")) {
            assertThatThrownBy(() -> editor.change(json(patch)))
                    .isInstanceOf(ConfigException.Conflict.class)
                    .hasMessageContaining("settings__Http__Port");
        }
        assertThatThrownBy(() -> editor.change(
                        json("{'Queue':{'X':1},'Ingest':{'Decoders':[{'TopicFilter':'a','Format':'Jsn'}]}}")))
                .isInstanceOfSatisfying(
                        ConfigException.Invalid.class,
                        e -> assertThat(e.problems()).hasSize(2));
        assertThat(editor.change(json("{'Ingest':{'TimeZone':'UTC'}}"))
                        .at("/Ingest/TimeZone")
                        .asText())
                .isEqualTo("UTC");
    }
}
