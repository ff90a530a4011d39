package io.tagwell.engine.model;

import io.tagwell.api.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * One thing in the plant, or one relationship between two.
 *
 * @param topic whose series fill its leaves; null if it has only static values
 * @param listed false if a pattern made it
 */
public record Instance(
        String uri,
        ModelType type,
        @Nullable String label,
        @Nullable String topic,
        StaticValues statics,
        boolean listed) {

    /** The leaf's static value, constant or endpoint, converted. Null if its cell comes from the topic. */
    public @Nullable Value fixed(Leaf leaf) {
        Value own = statics.get(leaf.index());
        return own != null || leaf.field() != null ? own : leaf.constant();
    }
}
