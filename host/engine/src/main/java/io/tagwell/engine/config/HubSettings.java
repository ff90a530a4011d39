package io.tagwell.engine.config;

import io.tagwell.engine.payload.DecoderRule;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of {@code settings.config}, with defaults and the environment applied. */
public record HubSettings(Http http, IngestRules ingest, Queueing queue, long diskReserveBytes, String historianPath) {
    public static final HubSettings DEFAULTS = new HubSettings(
            new Http("127.0.0.1", 4571),
            new IngestRules(null, List.of()),
            new Queueing(1024, 1000, BackpressureMode.WAIT),
            256L << 20,
            "data/history");

    /** Where the REST API listens. */
    public record Http(String host, int port) {}

    /** @param decoders the first that matches a topic decides */
    public record IngestRules(@Nullable ZoneId timeZone, List<DecoderRule> decoders) {}

    /** The {@code Queue} section. */
    public record Queueing(int channelCapacity, int heldRowsPerInstance, BackpressureMode backpressureMode) {}
}
