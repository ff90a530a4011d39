package io.tagwell.engine.decoders;

import io.tagwell.engine.threads.Deadline;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The decoders, held for a backup's moment. One that stands still has its cursor, its snapshot and all its samples on
 * disk, and has read every message that was stored before it was asked. Ingest goes on.
 */
public final class Standstill implements AutoCloseable {
    private final Set<String> formats;
    private final Map<String, Halt> halts;

    /** Waits for them all, up to the deadline. */
    Standstill(Set<String> formats, Map<String, Halt> halts, Deadline deadline) {
        this.formats = formats;
        this.halts = halts;
        halts.values().forEach(halt -> halt.await(deadline));
    }

    /** Every format, whether or not its decoder stands still. */
    public Set<String> formats() {
        return formats;
    }

    /** Lets them go on, and names the formats that have stood still all along. */
    public Set<String> end() {
        Set<String> still = new HashSet<>();
        halts.forEach((format, halt) -> {
            if (halt.end()) {
                still.add(format);
            }
        });
        return still;
    }

    @Override
    public void close() {
        end();
    }
}
