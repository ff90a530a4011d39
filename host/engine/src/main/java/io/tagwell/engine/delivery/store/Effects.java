package io.tagwell.engine.delivery.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is to happen, all at once, when some rows are confirmed. Of the values that it gives one key it keeps only the
 * last, since each may be as large as a whole topic or a whole hold.
 */
public final class Effects {
    /** Gives something a value. */
    interface Assignment extends Runnable {
        Object target();

        /** A later one takes effect together with it, so its value is not needed. */
        void supersede();
    }

    private final List<Runnable> all = new ArrayList<>(2);
    private final Map<Object, Assignment> latest = new HashMap<>(2);

    public void add(Runnable effect) {
        all.add(effect);
        if (effect instanceof Assignment assignment) {
            Assignment earlier = latest.put(assignment.target(), assignment);
            if (earlier != null) {
                earlier.supersede();
            }
        }
    }

    public void addAll(Effects later) {
        later.all.forEach(this::add);
    }

    public void run() {
        all.forEach(Runnable::run);
    }
}
