package io.tagwell.engine.hub;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The disk that the journal is on.
 *
 * @param journalHeldBy who needs the journal's oldest records
 * @param secondsUntilReserve when the hub will stop acknowledging, at the present growth. Null if there is none, or
 *     it is not yet known.
 */
public record DiskStatus(
        long freeBytes,
        long reserveBytes,
        long historyBytes,
        long journalBytes,
        String journalHeldBy,
        @Nullable Long secondsUntilReserve) {
    private static final Duration WARNING_TIME = Duration.ofDays(7);

    /** What the operator should know, if the disk runs out within a week. */
    public Optional<String> warning() {
        if (secondsUntilReserve == null || secondsUntilReserve >= WARNING_TIME.toSeconds()) {
            return Optional.empty();
        }
        return Optional.of("At its present growth the disk reaches Disk:ReserveBytes in "
                + inWords(Duration.ofSeconds(secondsUntilReserve)) + ", and then nothing is acknowledged. It has "
                + (freeBytes >> 20) + " MiB free. History takes " + (historyBytes >> 20)
                + " MiB, and the journal keeps " + (journalBytes >> 20) + " MiB for " + journalHeldBy + ".");
    }

    private static String inWords(Duration time) {
        if (time.toDays() >= 2) {
            return "about " + time.toDays() + " days";
        }
        return time.toHours() >= 2 ? "about " + time.toHours() + " hours" : "less than 2 hours";
    }
}
