package io.tagwell.engine.context;

import io.tagwell.api.PluginState;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A plugin's latest warning, kept with its state so that the status shows it across restarts. */
public final class LastWarning {
    private static final String KEY = "\0warning";
    private static final int VERSION = 1;
    private static final Duration SHOWN_FOR = Duration.ofDays(7);

    private LastWarning() {}

    public static void save(PluginState state, Instant now, String message) throws IOException {
        state.put(
                KEY,
                new BinaryWriter()
                        .u8(VERSION)
                        .int64(now.getEpochSecond())
                        .text(message)
                        .toBytes());
    }

    /** With its time in front. Nothing if there is none, or it is old. */
    public static Optional<String> read(PluginState state, Instant now) throws IOException {
        return state.get(KEY).flatMap(bytes -> {
            BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "warning");
            Instant time = Instant.ofEpochSecond(in.int64());
            return time.plus(SHOWN_FOR).isAfter(now) ? Optional.of(time + ": " + in.text()) : Optional.empty();
        });
    }
}
