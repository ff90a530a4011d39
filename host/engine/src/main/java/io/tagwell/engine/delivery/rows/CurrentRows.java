package io.tagwell.engine.delivery.rows;

import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cells and rows made from the hub's current values. */
public final class CurrentRows {
    private CurrentRows() {}

    /** Each topic's cells, of the values that records up to {@code through} brought. Topics with none are left out. */
    public static Map<String, Cells> values(Stream<Topic> topics, long through) {
        Map<String, Cells> values = new LinkedHashMap<>();
        topics.forEach(topic -> {
            Cells cells = cells(topic, through);
            if (cells.size() > 0) {
                values.put(topic.name(), cells);
            }
        });
        return values;
    }

    public static Cells cells(@Nullable Topic topic, long through) {
        List<Series> all = topic == null ? List.of() : topic.series();
        List<String> fields = new ArrayList<>(all.size());
        List<CurrentValue> values = new ArrayList<>(all.size());
        for (Series series : all) {
            CurrentValue value = series.current();
            if (value != null && value.sequence() <= through) {
                fields.add(series.field());
                values.add(value);
            }
        }
        Cells cells = Cells.ofSize(values.size());
        for (int cell = 0; cell < cells.size(); cell++) {
            CurrentValue value = values.get(cell);
            cells.set(cell, fields.get(cell), value.value(), value.quality(), value.timeMicros());
        }
        return cells;
    }

    public static Cells of(Member member, Map<String, Cells> values) {
        String topic = member.topic();
        return topic == null ? Cells.NONE : values.getOrDefault(topic, Cells.NONE);
    }

    /** One row for each instance that has a value. */
    public static List<RowContent> snapshot(Scope scope, Map<String, Cells> values, long nowMicros) {
        return scope.members(values.keySet()).stream()
                .flatMap(member -> Stream.ofNullable(member.current(of(member, values), nowMicros)))
                .toList();
    }
}
