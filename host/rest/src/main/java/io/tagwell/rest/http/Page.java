package io.tagwell.rest.http;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A page of things that may each be large: it ends at its limit or once it holds a few megabytes, and is never empty
 * while there are more.
 *
 * @param next what the following page starts after, or null if this is the last
 */
public record Page<T, K>(List<T> items, @Nullable K next) {
    public static final int MAX_LIMIT = 10_000;

    private static final long FULL_BYTES = 4 << 20;
    private static final int READ_AT_ONCE = 4;

    /** Where the things come from. */
    public interface Source<T, K> {
        List<T> after(K key, int count) throws IOException;
    }

    public static <T, K> Page<T, K> read(
            Source<T, K> source, K start, int limit, Function<T, K> keyOf, ToLongFunction<T> bytesOf)
            throws IOException {
        Parameters.checkLimit(limit, MAX_LIMIT);
        List<T> items = new ArrayList<>();
        long bytes = 0;
        K last = start;
        List<T> some;
        do {
            some = source.after(last, READ_AT_ONCE);
            for (T item : some) {
                if (items.size() == limit || bytes >= FULL_BYTES) {
                    return new Page<>(items, last);
                }
                items.add(item);
                bytes += bytesOf.applyAsLong(item);
                last = keyOf.apply(item);
            }
        } while (some.size() == READ_AT_ONCE);
        return new Page<>(items, null);
    }

    /** @param found has one past the limit if more follow */
    public static <T, K> Page<T, K> of(List<T> found, int limit, Function<T, K> keyOf) {
        return found.size() > limit
                ? new Page<>(found.subList(0, limit), keyOf.apply(found.get(limit - 1)))
                : new Page<>(found, null);
    }

    /** Writes one thing's fields. */
    public interface Fields<T> {
        void write(JsonGenerator json, T item) throws IOException;
    }

    /** The page as {@code {"<name>": [...], "next": ...}}. */
    public Json.Streamed as(String name, Fields<T> fields) {
        return json -> {
            json.writeStartObject();
            json.writeArrayFieldStart(name);
            for (T item : items) {
                json.writeStartObject();
                fields.write(json, item);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeObjectField("next", next);
            json.writeEndObject();
        };
    }
}
