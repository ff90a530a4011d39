package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever befalls the hub or its destination, the rows are those of a run in which nothing did. */
class DisturbedRunTest extends Plant {
    private static final int STEPS = 70;
    private static final String[] TOPICS = {"brew/K1", "brew/K2", "brew/K3", "more/P1", "more/P2"};
    private static final String[] HALLS = {"null", "'N'", "'S'"};

    /** What a run has left: rows by their position, the first time that each came. */
    private record Outcome(List<String> rows, Map<String, String> retained, List<String> deadLetters, long heldRows) {}

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("tagwell.seeds", 9));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsLessDuplicatesEqualThoseOfAnUndisturbedRun(long seed) throws Exception {
        ObjectNode first = model.deepCopy();
        Outcome calm = run(seed, false);
        stop();
        rig = new Rig(seed);
        sink = new Sink();
        model = first;
        start();
        Outcome disturbed = run(seed, true);

        assertThat(calm.rows()).isNotEmpty();
        assertThat(disturbed.deadLetters()).isEqualTo(calm.deadLetters());
        assertThat(disturbed.heldRows()).isEqualTo(calm.heldRows());
        if (retains(seed)) {
            assertThat(disturbed.retained()).isEqualTo(calm.retained());
            assertThat(disturbed.rows()).containsAll(calm.rows());
        } else {
            assertThat(disturbed.rows()).isEqualTo(calm.rows());
        }
        if (sink.transactional) {
            assertThat(sink.landed()).hasSameSizeAs(calm.rows());
        }
    }

    private static boolean retains(long seed) {
        return seed % 3 == 2;
    }

    private Outcome run(long seed, boolean disturb) throws Exception {
        Random script = new Random(seed);
        Random fate = new Random(~seed);
        rig.heldRowsPerInstance = 3;
        sink.transactional = seed % 3 == 1;
        sink.options = sink.options.withHeartbeats().withMaxBatch(disturb ? 1 + fate.nextInt(4) : 1000, 1 << 20);
        if (retains(seed)) {
            retain("s");
        }
        send("brew/K1", 0, "'heat':0");
        String keys = List.of(KETTLES, KETTLES + ",'EmitFullRow':false", HEAT + ",'IncludeWatermarks':true")
                .get(script.nextInt(3));
        subscribe(keys, "[instance.hall]/[instance.label]");
        for (int step = 1; step <= STEPS; step++) {
            if (script.nextInt(6) == 0) {
                editModel(script, step);
            } else {
                publish(script, step);
            }
            if (disturb && fate.nextInt(5) == 0) {
                disturb(fate);
            }
        }
        sink.afterCommit = () -> null;
        configure(true);
        rig.restart();
        // Rows keep their order, so all has been sent once this one has.
        edit(
                "/instances",
                (ArrayNode all) -> all.add(
                        json("{'uri':'urn:b:end','type':'urn:b:Kettle','values':{'urn:b:hall':'Z','urn:b:heat':0}}")));
        Rig.eventually(() -> retained().containsKey("Z/end"));
        rig.restart();
        return outcome();
    }

    private void publish(Random script, int step) throws IOException {
        String topic = TOPICS[script.nextInt(TOPICS.length)];
        List<String> parts = new ArrayList<>();
        for (int part = script.nextInt(3); part >= 0; part--) {
            long second = script.nextInt(8) == 0 ? step : step * 10L - part;
            String fields = switch (script.nextInt(4)) {
                case 0 -> "'hall':" + HALLS[script.nextInt(HALLS.length)];
                case 1 -> "'step':" + step + ",'foam':" + part;
                default -> "'heat':" + step + "." + part;
            };
            parts.add("{'time':'" + START.plusSeconds(second) + "'," + fields + "}");
        }
        rig.publish(topic, json(parts.toString()).toString());
    }

    private void editModel(Random script, int step) throws Exception {
        ObjectNode second = (ObjectNode) model.at("/instances/1");
        switch (script.nextInt(6)) {
            case 0 -> toggle("/instances", 2, "{'uri':'urn:b:K3','type':'urn:b:Kettle','topic':'brew/K3'}");
            case 1 -> toggle("/patterns", 1, "{'topic':'more/{id}','type':'urn:b:Kettle','uri':'urn:more:{id}'}");
            case 2 -> toggle("/types/3/properties", 3, "{'uri':'urn:b:foam','type':'xsd:int'}");
            case 3 -> second.put("label", "Kettle " + step);
            case 4 -> second.put("topic", TOPICS[script.nextInt(3)]);
            default -> second.putObject("values").put("urn:b:size", step);
        }
        saveModel();
    }

    private void toggle(String list, int index, String entry) {
        ArrayNode entries = (ArrayNode) model.at(list);
        if (entries.remove(index) == null) {
            entries.add(json(entry));
        }
    }

    private void disturb(Random fate) throws IOException {
        switch (fate.nextInt(6)) {
            case 0 -> rig.restart();
            case 1 -> rig.cutPower();
            case 2 -> configure(false);
            case 3 -> {
                AtomicInteger left = new AtomicInteger(fate.nextInt(4));
                sink.afterCommit = () -> {
                    if (left.getAndDecrement() == 0) {
                        throw new IOException("The answer was lost");
                    }
                    return null;
                };
            }
            case 4 -> rig.engine.seal();
            default -> configure(true);
        }
    }

    private Outcome outcome() throws IOException {
        Map<String, String> byPosition = new LinkedHashMap<>();
        for (Sink.Landed row : sink.landed()) {
            String said = brief(row);
            String key = row.lane().id() + row.position().sequence() + "/"
                    + row.position().index();
            if (sink.options.removals().isPresent()) {
                byPosition.put(said, said);
            } else {
                assertThat(byPosition.computeIfAbsent(key, unused -> said))
                        .as("the row at one position")
                        .isEqualTo(said);
            }
        }
        List<String> letters = rig.engine.deliveries().deadLetters("d", "", 1000).stream()
                .map(letter -> letter.row().instance()
                        + Arrays.toString(letter.row().cells().values()))
                .toList();
        return new Outcome(List.copyOf(byPosition.values()), retained(), letters, status().heldRows());
    }
}
