package io.tagwell.engine.config;

import static io.tagwell.engine.config.TestHome.bridge;
import static io.tagwell.engine.config.TestHome.json;
import static io.tagwell.engine.config.TestHome.settingsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdministratorSettingsTest {
    private static final String OWN = "'Host':'h','CaCertificate':'ca.pem','ClientKey':'key.pem',";

    private TestHome home;
    private Configuration configuration;
    private RecordEditor<DestinationConfig.Binding> engineer;

    /** Someone else's plugin, with settings of its own for an administrator. */
    private static final class Stranger implements DestinationFactory {
        @Override
        public DestinationDescriptor descriptor() {
            return new DestinationDescriptor(
                    "Stranger",
                    "Stranger",
                    List.of(
                            BrokerSettings.BROKER,
                            BrokerSettings.CLIENT_ID.administratorOnly(),
                            Setting.text("Spool").withDefault("spool").administratorOnly(),
                            Setting.textMap("Options").administratorOnly()),
                    List.of(TestHome.TOPIC, Setting.text("Layout").administratorOnly()),
                    false);
        }

        @Override
        public Destination open(DestinationSetup setup, DestinationContext context) {
            throw new UnsupportedOperationException();
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        home = new TestHome(folder);
        home.plugins.addDestination(new Stranger(), 2);
        configuration = home.records("{'brokers':{'tls':{" + OWN
                        + "'Port':1},'plain':{'Host':'p'},'named':{'Host':'n','ClientId':'c'},"
                        + "'awaited':{'Host':'a'}},'bridges':{'own':" + bridge(OWN) + ",'stranger':"
                        + stranger("'Broker':'plain',")
                        + ",'absent':{'type':'Absent','config':{'Broker':'awaited'}}}}")
                .open();
        engineer = configuration.destinations().restricted();
    }

    @AfterEach
    void close() {
        home.close();
    }

    private static String stranger(String keys) {
        return bridge(keys).replace("MQTT", "Stranger");
    }

    private ObjectNode own(String key, String value) {
        ObjectNode view = engineer.get("own");
        view.withObjectProperty("config").put(key, value);
        return view;
    }

    private void assertForbidden(ThrowingCallable edit, String message) throws IOException {
        String before = home.read(ConfigFile.RECORDS);
        int validations = home.validations.get();
        assertThatThrownBy(edit).isInstanceOf(ConfigException.Forbidden.class).hasMessageContaining(message);
        assertThat(home.read(ConfigFile.RECORDS)).isEqualTo(before);
        assertThat(home.validations).hasValue(validations);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'Host':'h','CaCertificate':'ca.pem',",
                "'Host':'h','cacertificate':'ca.pem',",
                "'Broker':'tls','CaCertificate':'other.pem','ClientKey':'',",
                "'Broker':'tls','Host':'elsewhere','ClientKey':'key.pem',",
                "'Brokers':['plain',{'Host':'h','ClientCertificate':'c.pem'}],",
                "'Brokers':{'Broker':'tls','Host':'elsewhere','ClientKey':'key.pem'},"
            })
    void anEngineerCannotNameAFileInARecordOrACheck(String keys) throws IOException {
        assertForbidden(() -> engineer.create(json(bridge(keys))), "Only an administrator");
        assertForbidden(() -> engineer.draft(null, json(bridge(keys))), "Only an administrator");
        assertThat(configuration.destinations().create(json(bridge(keys))).has("id"))
                .isTrue();
    }

    @Test
    void anEngineerChangesTheRestOfARecordAndUsesAnAdministratorsDefinition() throws IOException {
        engineer.replace("own", own("Username", "erin"));
        assertThat(settingsOf(configuration, "own").get(BrokerSettings.CLIENT_KEY))
                .isEqualTo("key.pem");
        assertThat(engineer.draft("own", null).settings().get(BrokerSettings.USERNAME))
                .isEqualTo("erin");

        String id = engineer.create(json(bridge("'Broker':'plain','CaCertificate':'',")))
                .path("id")
                .asText();
        engineer.replace(id, json(bridge("'Broker':'tls',")));
        assertThat(settingsOf(configuration, id).get(BrokerSettings.CA_CERTIFICATE))
                .isEqualTo("ca.pem");
    }

    @Test
    void whatAnAdministratorSetCannotBeChangedRemovedGuessedOrSentElsewhere() throws IOException {
        assertForbidden(() -> engineer.replace("own", own("CaCertificate", "other.pem")), "config:CaCertificate");
        assertForbidden(() -> engineer.replace("own", own("CaCertificate", null)), "config:CaCertificate");
        assertForbidden(() -> engineer.replace("own", own("ClientKey", null)), "config:ClientKey");
        assertForbidden(() -> engineer.draft("own", own("Host", "elsewhere")), "change an address");
        for (String guess : List.of("key.pem", "wrong.pem")) {
            assertForbidden(
                    () -> engineer.draft("own", own("ClientKey", guess)),
                    "config:ClientKey: Only an administrator may set");
        }
    }

    @Test
    void anyPluginCanDeclareSuchSettings() throws IOException {
        assertThat(engineer.create(json(stranger("'Spool':'spool','Options':{},")))
                        .has("id"))
                .isTrue();
        assertForbidden(() -> engineer.create(json(stranger("'Spool':'other',"))), "config:Spool");
        assertForbidden(() -> engineer.create(json(stranger("'Options':{'a':'b'},"))), "config:Options");
        assertForbidden(
                () -> engineer.create(json(stranger("").replace("'Topic':", "'Layout':'a.txt','Topic':"))),
                "config:Subscriptions:all:Layout");
    }

    @Test
    void aBrokerDefinitionIsNoWayRound() throws IOException {
        RecordEditor<SourceConfig.Binding> brokers = configuration.brokers().restricted();
        assertForbidden(() -> brokers.create(json("{'name':'new','Host':'h','ClientKey':'key.pem'}")), "ClientKey");
        assertForbidden(() -> engineer.create(json(stranger("'Broker':'named',"))), "config:ClientId");
        assertForbidden(() -> brokers.replace("plain", json("{'Host':'p','ClientId':'c'}")), "destination stranger");
        assertForbidden(() -> brokers.replace("awaited", json("{'Host':'a','ClientId':'c'}")), "not loaded");
        assertThat(brokers.replace("plain", json("{'Host':'q'}")).path("Host").asText())
                .isEqualTo("q");
    }
}
