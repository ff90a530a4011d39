package io.tagwell.engine.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Samples;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CurrentValuesTest {
    @Test
    void aLargeValueThatACheckpointFindsInMemoryIsKeptApartFromIt() throws IOException {
        Value large = Value.of("x".repeat(2 << 20));
        try (StateStore store = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), report -> {})) {
            SeriesDictionary dictionary = SeriesDictionary.open(store, 1 << 30);
            CurrentValues values = CurrentValues.open(dictionary, store);
            Topic topic = dictionary.obtainTopic("camera");
            Series series = dictionary.obtainSeries(topic, "image");
            Samples samples = new Samples(1);
            samples.add(series.id(), 1, large, Quality.GOOD, Samples.Standing.CURRENT);
            values.apply(1, new DerivedSamples(topic.id(), topic.name(), 1, samples, null));

            values.checkpoint(1);

            assertThat(store.bytes("values/")).isLessThan(100);
            series.current = null;
            assertThat(CurrentValues.open(dictionary, store).checkpointed()).isEqualTo(1);
            assertThat(series.currentInMemory().value()).isEqualTo(Value.NULL);
            assertThat(series.current().value().equals(large)).isTrue();
        }
    }
}
