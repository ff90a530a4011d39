package io.tagwell.engine.series;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A topic and a field. */
public final class Series {
    private final int id;
    private final Topic topic;
    private final String field;

    volatile @Nullable CurrentValue current;
    volatile @Nullable CurrentValue imported;
    volatile @Nullable SpilledValues spilledTo;

    Series(int id, Topic topic, String field) {
        this.id = id;
        this.topic = topic;
        // Most fields have the same name in thousands of topics.
        this.field = field.intern();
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

    /** Null until a sample that is not late has been synced. A very large value is read from disk. */
    public @Nullable CurrentValue current() {
        CurrentValue held = current;
        if (held == null || !SpilledValues.isSpilled(held)) {
            return held;
        }
        try {
            CurrentValue stored = requireNonNull(spilledTo).read(this);
            return stored != null ? stored : currentInMemory();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its newest imported sample, if it had no current value then. See {@link ImportedValues}. */
    public @Nullable CurrentValue imported() {
        return imported;
    }

    /** As {@link #current}, but with a null value in place of one that is on disk. */
    public @Nullable CurrentValue currentInMemory() {
        CurrentValue held = current;
        return held != null && SpilledValues.isSpilled(held) ? held.withValue(Value.NULL) : held;
    }
}
