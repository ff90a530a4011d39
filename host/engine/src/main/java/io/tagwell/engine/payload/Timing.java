package io.tagwell.engine.payload;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides the times of one message's leaves. It holds its notices back until the whole payload is known to be JSON. */
final class Timing {
    /** Where an object has several that hold a time, the first of these counts. */
    private static final String[] USUAL_KEYS = {"timestamp", "timestamp_ms", "time", "ts"};

    private static final long MAX_AHEAD_MICROS = TimeUnit.MINUTES.toMicros(10);

    private final DecoderRule rule;
    private final String[] keys;
    private final long arrivalMicros;
    private final DecodeContext context;

    /** Time keys that an earlier object of this message had as ordinary numbers, which the context cannot know yet. */
    private final Set<String> ordinaryNumbers = new HashSet<>();

    private long wrongClock = Times.NONE;
    private @Nullable String keyWithoutZone;
    private boolean unreadableTimeField;

    Timing(DecoderRule rule, long arrivalMicros, DecodeContext context) {
        this.rule = rule;
        this.keys = rule.timeField() == null ? USUAL_KEYS : new String[] {rule.timeField()};
        this.arrivalMicros = arrivalMicros;
        this.context = context;
    }

    /** Takes an object's time key out of its leaves, and gives its time to those that have none of their own. */
    void stampMessage(List<Leaf> leaves) {
        int chosen = -1;
        int chosenRank = keys.length;
        long time = Times.NONE;
        String withoutZone = null;
        boolean anyKey = false;
        for (int i = 0; i < leaves.size(); i++) {
            Leaf leaf = leaves.get(i);
            int rank = leaf.tag ? keys.length : rank(leaf.field);
            if (rank < chosenRank) {
                anyKey = true;
                long stated = ofKey(leaf);
                if (stated == Times.NEEDS_ZONE) {
                    withoutZone = leaf.field;
                } else if (stated != Times.NONE) {
                    chosen = i;
                    chosenRank = rank;
                    time = stated;
                }
            }
        }
        if (chosen >= 0) {
            leaves.remove(chosen);
            for (Leaf leaf : leaves) {
                if (!leaf.stamped) {
                    stamp(leaf, time);
                }
            }
        } else if (withoutZone != null) {
            keyWithoutZone = withoutZone;
        } else {
            unreadableTimeField |= anyKey && rule.timeField() != null;
        }
    }

    /** The time that a tag list's entry states, or {@link Times#NONE}. */
    long ofTag(Leaf key) {
        long time = Times.of(key.value, rule.timeZone(), arrivalMicros);
        if (time == Times.NEEDS_ZONE) {
            keyWithoutZone = key.field;
            return Times.NONE;
        }
        return time;
    }

    void stamp(Leaf leaf, long timeMicros) {
        leaf.stamped = true;
        if (timeMicros - arrivalMicros <= MAX_AHEAD_MICROS) {
            leaf.timeMicros = timeMicros;
            return;
        }
        wrongClock = timeMicros;
        if (Qualities.isWorse(Quality.UNCERTAIN, leaf.quality)) {
            leaf.quality = Quality.UNCERTAIN;
        }
    }

    /** The leaves so far are being thrown away. */
    void forget() {
        ordinaryNumbers.clear();
        wrongClock = Times.NONE;
        keyWithoutZone = null;
        unreadableTimeField = false;
    }

    void report() {
        if (wrongClock != Times.NONE) {
            context.notice("The device's clock is wrong: it says " + Micros.toInstant(wrongClock)
                    + ", over 10 minutes ahead. Its samples take their arrival time, and are uncertain. If the key is"
                    + " not the time, set TimeField for this topic in Ingest:Decoders.");
        }
        if (keyWithoutZone != null) {
            context.notice("The time in '" + keyWithoutZone + "' has no offset, so it is kept as an ordinary field."
                    + " To use it, set Ingest:TimeZone, or TimeZone for this topic in Ingest:Decoders.");
        }
        if (unreadableTimeField) {
            context.notice("The TimeField '" + rule.timeField() + "' of Ingest:Decoders holds no time from the year"
                    + " 2000 on, so it is kept as an ordinary field and the samples take their arrival time.");
        }
    }

    private int rank(String field) {
        int rank = 0;
        while (rank < keys.length && !keys[rank].equalsIgnoreCase(field)) {
            rank++;
        }
        return rank;
    }

    private long ofKey(Leaf key) {
        long time = Times.of(key.value, rule.timeZone(), arrivalMicros);
        if (rule.timeField() != null || !key.value.isNumber()) {
            return time;
        }
        if (time == Times.NONE) {
            ordinaryNumbers.add(key.field);
            return time;
        }
        return ordinaryNumbers.contains(key.field) || context.hasHeldNumber(key.field) ? Times.NONE : time;
    }
}
