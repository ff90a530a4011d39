package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Settings;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import java.io.IOException;

/** The number that ties one connection's births to its death. */
record BdSeq(int value, Settings settings, PluginContext context) {
    private static final String KEY = "bdSeq";
    private static final byte VERSION = 1;

    /** The one after the last that a broker may have seen. */
    static BdSeq next(Settings settings, PluginContext context) throws IOException, SetupException {
        byte[] saved = context.state().get(KEY).orElse(null);
        if (saved != null && saved[0] > VERSION) {
            throw new SetupException("The stored bdSeq is from a later Sparkplug plugin than this one");
        }
        return new BdSeq(saved == null ? 0 : (saved[1] + 1) & 0xFF, settings, context);
    }

    /** Must come before the CONNECT, or after a crash an old will could be taken for the new session's. */
    void save() throws IOException {
        context.state().put(KEY, new byte[] {VERSION, (byte) value});
    }

    Message death() {
        long now = System.currentTimeMillis();
        return EdgeSettings.topic(settings, MessageType.NDEATH, null)
                .message(Payloads.own(context.hubId())
                        .setTimestamp(now)
                        .addMetrics(Payloads.bdSeqMetric(value, now))
                        .build());
    }
}
