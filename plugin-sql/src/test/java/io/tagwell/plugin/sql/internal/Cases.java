package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.DataType;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows and records that the cases share. */
abstract class Cases {
    static final TestType FILLER = TestType.named("urn:demo:Filler")
            .with("urn:demo:speed", DataType.DOUBLE)
            .with("urn:demo:recipe", DataType.TEXT);

    abstract Target target();

    Link topics(Object... keys) throws Exception {
        return new Link(target().factory, config(List.of(), List.of("Mode", "Topic", "TopicFilter", "#"), keys));
    }

    Link typed(TestType type, Object... keys) throws Exception {
        return new Link(
                target().factory, config(List.of(), List.of("Mode", "Type", "TypeUri", "urn:demo:Filler"), keys), type);
    }

    String config(List<Object> own, List<Object> selection, Object... keys) {
        return target().config(
                        own,
                        Stream.concat(selection.stream(), Arrays.stream(keys)).toArray());
    }

    static RowContent sample(String topic, int second, String field, Value value) {
        return TestLane.row(topic, at(second), Map.of(field, value));
    }

    static RowContent delta(Link link, String instance, int second, String property, Value value) {
        return link.lane.deltaRow(instance, at(second), Map.of(property, value), Quality.GOOD);
    }

    /** From 2026-05-28T20:26:40Z. */
    static long at(int second) {
        return TestLane.TIME_MICROS + second * 1_000_000L;
    }

    List<String> rows(String query) throws SQLException {
        return target().rows(query);
    }
}
