package io.tagwell.engine.series;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.fuzz.Inputs;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The first byte chooses a value of the state store, and the rest replaces it. Names and current values load, or are refused. */
class CheckpointFuzzTest {
    private static final List<String> KEYS = List.of("names/0000000000000000", "values/1", "values-through");

    /** In the order of the keys: the topic t with the series a and b, its deletion and two values, and a sequence. */
    static Stream<byte[]> seeds() {
        return Inputs.hex(
                "00 01  01 01 0174  02 02 01 0161  02 03 01 0162",
                "01 01  0000000000000000 01 09 0100000000000000 00"
                        + " 02 0500000000000000 02 c001 07 00 00  03 0500000000000000 00 00 07 02 01",
                "02 01  09");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        try (StateStore store = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), damage -> {})) {
            Changes changes = new Changes();
            Stream.concat(seeds(), Stream.of(input))
                    .filter(value -> value.length > 0)
                    .forEach(value -> changes.put(
                            KEYS.get(Math.floorMod(value[0], KEYS.size())),
                            Arrays.copyOfRange(value, 1, value.length)));
            store.commit(changes);
            SeriesDictionary dictionary;
            try {
                dictionary = SeriesDictionary.open(store, 1 << 24);
                CurrentValues.open(dictionary, store);
            } catch (IllegalStateException refused) {
                assertThat(seeds()).noneMatch(whole -> Arrays.equals(whole, input));
                return;
            }
            assertThat(dictionary.topics(TopicFilter.parse("#"), ""))
                    .allMatch(topic -> topic.equals(dictionary.topic(topic.name())));
        }
    }
}
