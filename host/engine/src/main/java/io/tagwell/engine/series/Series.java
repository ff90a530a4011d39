package io.tagwell.engine.series;

import org.jspecify.annotations.Nullable;

/** A topic and a field. */
public final class Series {
    private final int id;
    private final Topic topic;
    private final String field;

    volatile @Nullable CurrentValue current;

    Series(int id, Topic topic, String field) {
        this.id = id;
        this.topic = topic;
        this.field = field;
    }

    public int id() {
        return id;
    }

    public Topic topic() {
        return topic;
    }

    public String field() {
        return field;
    }

    /** Null until a sample that is not late has been synced. */
    public @Nullable CurrentValue current() {
        return current;
    }
}
