package io.tagwell.engine.delivery.rows;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.row.TypedSchema;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code Topic} mode: each matching topic is an instance, and its fields are the properties. */
record TopicScope(Selection selection, TopicFilter filter) implements Scope {
    private record OfTopic(String uri, boolean raw) implements Member {
        @Override
        public String topic() {
            return uri;
        }

        @Override
        public RowContent change(Changeset change, @Nullable Cells values, boolean first) {
            return RowContent.values(uri, change.timeMicros(), change.late(), values == null ? change.cells() : values);
        }

        /** There are no bytes of current values to forward. */
        @Override
        public @Nullable RowContent current(Cells values, long nowMicros) {
            return raw ? null : birth(values, nowMicros);
        }

        @Override
        public @Nullable RowContent birth(Cells values, long nowMicros) {
            OptionalLong newest = Arrays.stream(values.times()).max();
            return newest.isEmpty() ? null : RowContent.values(uri, newest.getAsLong(), false, values);
        }

        @Override
        public Subject subject(Cells values) {
            return Subject.ofTopic(uri, values::valueOf);
        }
    }

    @Override
    public @Nullable TypedSchema schema() {
        return null;
    }

    /** Whoever asks has matched the topic already. */
    @Override
    public List<Member> membersOf(String topic) {
        return List.of(new OfTopic(topic, selection.raw()));
    }

    @Override
    public @Nullable Member member(String uri) {
        return feeds(uri) ? new OfTopic(uri, selection.raw()) : null;
    }

    @Override
    public List<Member> members(Collection<String> topics) {
        return topics.stream()
                .flatMap(topic -> Stream.ofNullable(member(topic)))
                .toList();
    }

    @Override
    public List<TopicFilter> filters() {
        return List.of(filter);
    }

    @Override
    public boolean feeds(String topic) {
        return filter.matches(topic);
    }
}
