package io.tagwell.engine.config;

import static io.tagwell.engine.config.TestHome.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.runtime.settings.BoundSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistorianSettingsTest {
    private static final String SAVED = "{'Historian':{'Type':'TimescaleDB','Username':'hub','password':'hunter2'}}";

    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path folder) {
        home = new TestHome(folder);
    }

    @AfterEach
    void close() {
        home.close();
    }

    private static HistorianSettings historian(Configuration config) {
        return config.snapshot().settings().historian();
    }

    private String file() throws IOException {
        return Files.readString(home.path.resolve(ConfigFile.SETTINGS));
    }

    @Test
    void thePasswordIsSavedEncryptedShownMaskedAndKeptWhenTheViewIsSentBack() throws IOException {
        Configuration config = home.open();
        JsonNode view = config.settings().change(json(SAVED));
        assertThat(view.at("/Historian/Password").asText()).isEqualTo(BoundSettings.MASK);
        config.settings().change(view);

        assertThat(file()).contains("tagwell-secret:1:").doesNotContain("hunter2");
        assertThat(historian(home.open()).database().password()).isEqualTo("hunter2");
        assertThat(config.snapshot() + " " + home.events).doesNotContain("hunter2");
        PasswordKeeper keeper = config.historianPasswords();
        assertThat(keeper.open(keeper.seal("old"))).contains("old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'Host':'b'", "'Port':1", "'Database':'b'", "'Username':'b'", "'SslMode':'Require'"})
    void anotherAddressNeedsThePasswordAgainForACheckToo(String key) throws IOException {
        SettingsEditor editor = home.open().settings();
        editor.change(json(SAVED));
        for (String password : new String[] {"", ",'Password':'" + BoundSettings.MASK + "'"}) {
            JsonNode moved = json("{'Historian':{" + key + password + "}}");
            assertThatThrownBy(() -> editor.tryOut(moved)).hasMessageContaining("give this secret again");
            assertThatThrownBy(() -> editor.change(moved)).hasMessageContaining("give this secret again");
        }
        assertThat(editor.tryOut(json("{'Historian':{" + key + ",'Password':'new'}}"))
                        .historian()
                        .database()
                        .password())
                .isEqualTo("new");
        assertThat(editor.tryOut(json("{'Http':{'Port':1},'Historian':{'ChunkInterval':'1d'}}"))
                        .historian()
                        .database()
                        .password())
                .isEqualTo("hunter2");
    }

    @Test
    void anEncryptedPasswordCannotBeSentAndOneFromTheEnvironmentIsNeverWritten() throws IOException {
        assertThatThrownBy(
                        () -> home.open().settings().tryOut(json("{'Historian':{'Password':'tagwell-secret:1:AA'}}")))
                .hasMessageContaining("not its encrypted form");
        home.environment.put("settings__Historian__Password", "hunter2");
        Configuration config = home.open();
        assertThatThrownBy(() -> config.settings().tryOut(json("{'Historian':{'Host':'b'}}")))
                .isInstanceOf(ConfigException.Conflict.class)
                .hasMessageContaining("settings__Historian__Password");
        config.settings().change(config.settings().get());
        assertThat(file()).doesNotContain("Password");
        assertThat(config.historianPasswords().seal("hunter2")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'Historian':{'Type':'PostgreSql'}}                  | TimescaleDB for any PostgreSQL | false
            {'Historian':{'Type':'TimescaleDB'}}                 | needs a user                   | false
            {'Historian':{'Host':'db:5432'}}                     | address alone                  | false
            {'Historian':{'Host':'db/x?y=z'}}                    | address alone                  | false
            {'Historian':{'Tpye':'TimescaleDB'}}                 | nearest known one is Type      | false
            {'Historain':{'Type':'TimescaleDB'}}                 | nearest known one is Historian | false
            {'Historian':{'Password':'tagwell-secret:1:AA'}}     | Give it again                  | false
            {'Historian':{                                       | settings.config                | false
            {'Historian':{'Host':'[::1]','Retention':[{}]}}      | Keep                           | true
            {'Http':{'Port':-1}}                                 | Port                           | true
            """)
    void aFaultThatLeavesTheStoreInDoubtMovesNothing(String text, String fault, boolean sound) throws IOException {
        Configuration config = home.settings(text).open();
        assertThat(config.snapshot().fileErrors()).first().asString().contains(fault);
        assertThat(historian(config).sound()).isEqualTo(sound);
    }
}
