package io.tagwell.engine.delivery;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Value;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows made from the hub's current values. */
final class CurrentRows {
    private CurrentRows() {}

    /** One full row for each matching topic, of the values that records up to {@code through} brought. */
    static List<RowContent> of(SeriesDictionary dictionary, TopicFilter filter, long through) {
        List<RowContent> rows = new ArrayList<>();
        dictionary.topics(filter, "").forEach(topic -> {
            Map<String, CurrentValue> values = new LinkedHashMap<>();
            for (Series series : topic.series()) {
                CurrentValue value = series.current();
                if (value != null && value.sequence() <= through) {
                    values.put(series.field(), value);
                }
            }
            if (!values.isEmpty()) {
                rows.add(row(topic.name(), values));
            }
        });
        return rows;
    }

    private static RowContent row(String topic, Map<String, CurrentValue> values) {
        Cells cells = Cells.ofSize(values.size());
        int cell = 0;
        long newest = Long.MIN_VALUE;
        for (Map.Entry<String, CurrentValue> field : values.entrySet()) {
            CurrentValue value = field.getValue();
            cells.set(cell++, field.getKey(), value.value(), value.quality(), value.timeMicros());
            newest = Math.max(newest, value.timeMicros());
        }
        return RowContent.values(topic, newest, false, cells);
    }

    static @Nullable Value valueOf(SeriesDictionary dictionary, String topicName, String field) {
        Topic topic = dictionary.topic(topicName);
        Series series = topic == null ? null : topic.find(field);
        CurrentValue current = series == null ? null : series.current();
        return current == null ? null : current.value();
    }
}
