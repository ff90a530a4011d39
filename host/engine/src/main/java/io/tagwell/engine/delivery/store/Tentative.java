package io.tagwell.engine.delivery.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Values by key that rows change as they are made. A change counts once its row is confirmed, and is saved in the same
 * commit as the cursor. So a row that is made again, after an outage or a restart, is the row that was made before.
 */
final class Tentative<V> {
    private final class Slot {
        final String key;

        @Nullable
        V confirmed;

        @Nullable
        V ahead;
        /** How many changes of the pass await their rows. */
        int awaited;

        int madeIn;
        boolean isUnsaved;

        Slot(String key) {
            this.key = key;
        }

        boolean isAhead() {
            return madeIn == pass && awaited > 0;
        }

        void confirm(@Nullable V value) {
            confirmed = value;
            if (!isUnsaved) {
                isUnsaved = true;
                unsaved.add(this);
            }
        }
    }

    private final class Change implements Effects.Assignment {
        private final Slot slot;
        private @Nullable V value;
        private boolean superseded;

        Change(Slot slot, @Nullable V value) {
            this.slot = slot;
            this.value = value;
        }

        @Override
        public Object target() {
            return slot;
        }

        @Override
        public void supersede() {
            superseded = true;
            value = null;
        }

        @Override
        public void run() {
            slot.awaited--;
            if (!superseded) {
                slot.confirm(value);
            }
        }
    }

    private final Map<String, Slot> slots = new HashMap<>();
    private final List<Slot> unsaved = new ArrayList<>();
    private int pass;

    /** As the last row that was made has left it. */
    @Nullable
    V get(String key) {
        Slot slot = slots.get(key);
        return slot == null ? null : slot.isAhead() ? slot.ahead : slot.confirmed;
    }

    /** Returns what confirms the change. Changes are confirmed in their order. */
    Runnable change(String key, @Nullable V value) {
        Slot slot = slot(key);
        slot.awaited = slot.isAhead() ? slot.awaited + 1 : 1;
        slot.madeIn = pass;
        slot.ahead = value;
        return new Change(slot, value);
    }

    /** A change that needs no row. Only while nothing is ahead. */
    void put(String key, @Nullable V value) {
        slot(key).confirm(value);
    }

    void load(String key, V value) {
        slot(key).confirmed = value;
    }

    private Slot slot(String key) {
        Slot slot = slots.get(key);
        if (slot == null) {
            slot = new Slot(key);
            slots.put(key, slot);
        }
        return slot;
    }

    /** Those that have a value, in order. */
    List<String> keys() {
        return slots.keySet().stream().filter(key -> get(key) != null).sorted().toList();
    }

    /** Forgets the changes that are not confirmed. */
    void rewind() {
        pass++;
    }

    int unsavedCount() {
        return unsaved.size();
    }

    void forEachUnsaved(BiConsumer<String, @Nullable V> action) {
        unsaved.forEach(slot -> action.accept(slot.key, slot.confirmed));
    }

    void saved() {
        for (Slot slot : unsaved) {
            slot.isUnsaved = false;
            if (slot.confirmed == null && !slot.isAhead()) {
                slots.remove(slot.key);
            }
        }
        unsaved.clear();
    }
}
