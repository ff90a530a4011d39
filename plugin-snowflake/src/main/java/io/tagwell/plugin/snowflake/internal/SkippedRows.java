package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.DestinationContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * Tells the operator of rows that Snowflake skipped. It says only how many and the last reason, after the commit, so they
 * cannot become dead letters. The count is kept on disk, so that those of a commit which we did not live to see are told too.
 */
final class SkippedRows {
    private final DestinationContext context;
    private final ChannelId channel;
    private final String key;
    private long told;

    SkippedRows(DestinationContext context, ChannelId channel, ChannelStatus opened) throws IOException {
        this.context = context;
        this.channel = channel;
        key = "skipped-v1/" + UUID.nameUUIDFromBytes(channel.path().getBytes(UTF_8));
        told = context.state()
                .get(key)
                .map(bytes -> ByteBuffer.wrap(bytes).getLong())
                .orElse(0L);
        hear(opened);
    }

    void hear(ChannelStatus status) throws IOException {
        if (status.rowErrors() > told) {
            context.warn("Snowflake has skipped " + status.rowErrors() + " rows of " + channel + ", the last because: "
                    + status.lastError() + ". They are still in history, for a backfill.");
        }
        if (status.rowErrors() != told) {
            context.state()
                    .put(
                            key,
                            ByteBuffer.allocate(Long.BYTES)
                                    .putLong(status.rowErrors())
                                    .array());
            told = status.rowErrors();
        }
    }
}
