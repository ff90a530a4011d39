package io.tagwell.store.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What one commit does. Not thread-safe. The arrays are not copied. */
public final class Changes {
    /** One step of a commit. */
    public sealed interface Change {
        record Put(String key, byte[] value) implements Change {}

        record Delete(String key) implements Change {}

        record DeletePrefix(String prefix) implements Change {}
    }

    private final List<Change> steps = new ArrayList<>();

    public Changes put(String key, byte[] value) {
        steps.add(new Change.Put(key, value));
        return this;
    }

    public Changes delete(String key) {
        steps.add(new Change.Delete(key));
        return this;
    }

    public Changes deletePrefix(String prefix) {
        steps.add(new Change.DeletePrefix(prefix));
        return this;
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    public List<Change> steps() {
        return Collections.unmodifiableList(steps);
    }
}
