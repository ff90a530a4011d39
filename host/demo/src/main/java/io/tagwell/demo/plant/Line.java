package io.tagwell.demo.plant;

import static io.tagwell.demo.plant.Signals.HOUR;
import static io.tagwell.demo.plant.Signals.MINUTE;

import java.util.List;

/**
 * A bottling line's timetable: in each shift four batches, each after a changeover, and then an hour of cleaning.
 *
 * @param offset how far its shifts are ahead of UTC's, in seconds
 */
record Line(int number, long offset, int bottlesPerMinute) {
    static final long CHANGEOVER = 10 * MINUTE;
    static final long BATCH = 105 * MINUTE;

    private static final long SHIFT = 8 * HOUR;
    private static final int BATCHES = 4;
    private static final long JAM_SLOT = 5 * MINUTE;
    private static final double JAM_CHANCE = 0.1;
    private static final List<Product> PRODUCTS = List.of(
            new Product("Orange", 11.8),
            new Product("Apple", 11.2),
            new Product("Grapefruit", 10.0),
            new Product("Mango", 14.5),
            new Product("Pineapple", 12.8));

    /** @param brix its sugar content */
    record Product(String name, double brix) {}

    /** What the line does, with its key in the model's enumeration. */
    enum State {
        CHANGEOVER(0),
        FILLING(1),
        JAMMED(2),
        CLEANING(3);

        final int key;

        State(int key) {
            this.key = key;
        }
    }

    /** Counts batches from 1970. While the line is cleaned it is still the shift's last. */
    long batch(long second) {
        return (second + offset) / SHIFT * BATCHES + Math.min(BATCHES - 1, intoShift(second) / BATCH);
    }

    /** The time since the batch's changeover began: past {@link #BATCH} while the line is cleaned. */
    long intoBatch(long second) {
        return intoShift(second) - batch(second) % BATCHES * BATCH;
    }

    /** Negative unless the line is being cleaned. */
    long intoCleaning(long second) {
        return intoShift(second) - BATCHES * BATCH;
    }

    private long intoShift(long second) {
        return (second + offset) % SHIFT;
    }

    Product product(long batch) {
        return PRODUCTS.get((int) (Signals.chance("product" + number, batch) * PRODUCTS.size()));
    }

    String batchName(long batch) {
        return "L" + number + "-" + (10_000 + batch % 10_000);
    }

    State state(long second) {
        if (intoCleaning(second) >= 0) {
            return State.CLEANING;
        }
        long into = intoBatch(second);
        if (into < CHANGEOVER) {
            return State.CHANGEOVER;
        }
        return running(batch(second), into + 1) > running(batch(second), into) ? State.FILLING : State.JAMMED;
    }

    long bottles(long second) {
        return running(batch(second), intoBatch(second)) * bottlesPerMinute / MINUTE;
    }

    /** How much of the batch is in bottles, from 0 to 1. */
    double progress(long second) {
        return (double) running(batch(second), intoBatch(second)) / running(batch(second), BATCH);
    }

    /** For how long the filler has run this far into a batch. A jam takes the end of a slot. */
    private long running(long batch, long into) {
        long total = 0;
        for (long slot = CHANGEOVER; slot < Math.min(into, BATCH); slot += JAM_SLOT) {
            double luck = Signals.chance("jam" + number, batch * BATCH + slot) / JAM_CHANCE;
            long jam = luck < 1 ? (long) Signals.between(MINUTE, 4 * MINUTE, luck) : 0;
            total += Math.min(into - slot, JAM_SLOT - jam);
        }
        return total;
    }
}
