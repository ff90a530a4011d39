package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.RowKind;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.delivery.DestinationStatus;
import io.tagwell.engine.model.WorldId;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.SubscriptionKeys;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.ProblemList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A brewery's model on a rig, with one destination, {@code d}. In all JSON here, single quotes stand for double ones. */
abstract class Plant {
    static final String KETTLES = "'Mode':'Type','TypeUri':'urn:b:Kettle'";
    static final String HEAT = "'Mode':'TypeProperty','TypeUri':'urn:b:Kettle','PropertyUri':'urn:b:heat'";
    static final String BY_NAME = "[instance.@name]";
    static final String BY_HALL = "[instance.hall]/[instance.@name]";
    static final Instant START = Instant.parse("2026-03-01T06:00:00Z");
    static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private static final String MODEL = """
            {'types': [
              {'uri':'urn:b:Phase','kind':'enum','keyType':'xsd:int',
               'members':[{'key':0,'name':'Idle','label':'At rest'},{'key':1,'name':'Boil'}]},
              {'uri':'urn:b:Gauge','kind':'compound','fields':[
                {'name':'At','type':'xsd:dateTime','from':'time','isTimeAxis':true},
                {'name':'Value','type':'xsd:double','from':'value'},
                {'name':'Quality','type':'xsd:int','from':'quality'},
                {'name':'Unit','type':'xsd:string','constant':'hl'}]},
              {'uri':'urn:b:Vessel','properties':[{'uri':'urn:b:hall','type':'xsd:string'}]},
              {'uri':'urn:b:Kettle','label':'Brew kettle','parentUri':'urn:b:Vessel','properties':[
                {'uri':'urn:b:phase','type':'urn:b:Phase','field':'step'},
                {'uri':'urn:b:heat','type':'xsd:double','label':'Wort heat'},
                {'uri':'urn:b:size','type':'xsd:int'}]},
              {'uri':'urn:b:Vat','parentUri':'urn:b:Vessel','properties':[{'uri':'urn:b:level','type':'urn:b:Gauge'}]},
              {'uri':'urn:b:fills','kind':'relationship','endpoints':{'sourceTypes':['urn:b:Kettle'],'targetTypes':['urn:b:Vat']}}],
             'instances': [
              {'uri':'urn:b:K1','type':'urn:b:Kettle','label':'Copper 1/A+B#','topic':'brew/K1'},
              {'uri':'urn:b:K2','type':'urn:b:Kettle','topic':'brew/K2'}],
             'patterns': [{'topic':'vats/{id}','type':'urn:b:Vat','uri':'urn:b:{id}'}]}
            """;

    Rig rig = new Rig(1);
    Sink sink = new Sink();
    ObjectNode model = (ObjectNode) json(MODEL);
    private final Map<String, BoundSubscription> subscriptions = new LinkedHashMap<>();

    @BeforeEach
    void start() throws Exception {
        rig.start();
        saveModel();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void saveModel() throws Exception {
        rig.engine.models().put(new WorldId("main", "default"), model);
    }

    /** Changes the object or list at a JSON pointer, and puts the model in force. */
    @SuppressWarnings("unchecked")
    <N extends JsonNode> void edit(String pointer, Consumer<N> change) throws Exception {
        change.accept((N) model.at(pointer));
        saveModel();
    }

    static BoundSubscription subscription(String name, String keys, String address) {
        ProblemList problems = new ProblemList();
        Selection selection = SubscriptionKeys.selection(json("{" + keys + "}"), "", problems);
        assertThat(problems.errorText()).isNull();
        BoundSettings settings = Rig.settings(Map.of("Address", address));
        return new BoundSubscription(name, selection, settings, settings.templates());
    }

    void subscribe(String keys, String address) {
        subscribe("s", keys, address);
    }

    void subscribe(String name, String keys, String address) {
        subscriptions.put(name, subscription(name, keys, address));
        configure(true);
    }

    /** It takes effect with the next {@link #configure}. */
    void unsubscribe(String name) {
        subscriptions.remove(name);
    }

    void configure(boolean enabled) {
        List<BoundSubscription> all = List.copyOf(subscriptions.values());
        rig.destinations.put(
                "d",
                new DestinationConfig(
                        "d",
                        "d",
                        "Test",
                        enabled,
                        BackpressureMode.WAIT,
                        rig.maxBacklogBytes,
                        all.stream()
                                .map(each -> new DestinationConfig.Entry(each.name(), each.selection()))
                                .toList(),
                        new DestinationConfig.Binding(sink, Rig.settings(Map.of()), all),
                        null,
                        List.of()));
        rig.apply();
    }

    void retain(String... names) {
        sink.options = sink.options.withRemovals(Rig.ADDRESS, Set.of(names));
    }

    /** Publishes fields with a time this many seconds after {@link #START}. */
    void send(String topic, int second, String fields) throws IOException {
        assertThat(rig.publish(
                        topic,
                        json("{'time':'" + START.plusSeconds(second) + "'," + fields + "}")
                                .toString()))
                .isEmpty();
    }

    DestinationStatus status() throws IOException {
        return rig.status("d");
    }

    /** Each row as its address, its cells without the model's prefix, and a star if it is historical. */
    List<String> rows() {
        return sink.landed().stream().map(Plant::brief).toList();
    }

    static String brief(Sink.Landed row) {
        String cells = row.kind() == RowKind.VALUES
                ? row.cells().replace("urn:b:", "")
                : row.kind().name();
        return row.address() + " " + cells + (row.historical() ? " *" : "");
    }

    void expect(String... rows) {
        soon(() -> assertThat(rows()).containsExactly(rows));
    }

    /** A row's JSON, less the time at which it was sent. */
    JsonNode sent(int index) {
        sink.awaitRows(index + 1);
        ObjectNode row = (ObjectNode) json(sink.landed().get(index).json());
        assertThat(Instant.parse(row.remove("emitTime").asText())).isAfter(START);
        return row;
    }

    /** What a broker would have retained. */
    Map<String, String> retained() {
        Map<String, String> retained = new TreeMap<>();
        for (Sink.Landed row : sink.landed()) {
            if (row.kind() == RowKind.REMOVAL) {
                retained.remove(row.address());
            } else if (!row.historical() && row.kind() != RowKind.HEARTBEAT) {
                retained.put(row.address(), row.cells().replace("urn:b:", ""));
            }
        }
        return retained;
    }

    static void soon(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(10))
                .untilAsserted(assertion);
    }
}
