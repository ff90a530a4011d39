package io.tagwell.engine.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportedValuesTest {
    @Test
    void theNewestIsShownUntilItsTopicIsPurged() throws IOException {
        try (StateStore store = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), report -> {})) {
            SeriesDictionary dictionary = SeriesDictionary.open(store, 1 << 20);
            CurrentValues values = CurrentValues.open(dictionary, store);
            Topic topic = dictionary.obtainTopic("oven");
            Series series = dictionary.obtainSeries(topic, "temp");
            values.imported().settle(Map.of(series, ImportedValues.sample(2, Value.of(20), Quality.GOOD)));
            values.imported().settle(Map.of(series, ImportedValues.sample(1, Value.of(10), Quality.GOOD)));
            assertThat(series.imported().value()).isEqualTo(Value.of(20));
            assertThat(series.current()).isNull();

            values.delete(topic, 0);
            values.purge(topic, topic.deletion());
            assertThat(topic.hasValue()).isFalse();
            assertThat(store.keys("imported/")).isEmpty();
        }
    }
}
