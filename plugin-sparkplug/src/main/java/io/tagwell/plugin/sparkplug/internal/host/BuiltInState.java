package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The STATE of {@code Sparkplug:HostId} on the built-in broker: online while the hub can store. It stays so while the
 * plugin is replaced, since messages are stored without it.
 */
final class BuiltInState {
    private static final String KEY = "state";
    private static final int VERSION = 1;

    private final DecoderContext context;
    /** What subscribers were last told, perhaps before a restart. */
    private @Nullable HostState told;

    private volatile boolean due = true;

    BuiltInState(DecoderContext context) throws IOException, SetupException {
        this.context = context;
        byte[] saved = context.state().get(KEY).orElse(null);
        if (saved != null) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved));
            if (in.readByte() > VERSION) {
                throw new SetupException("The stored Sparkplug STATE is from a later plugin than this one");
            }
            told = new HostState(in.readUTF(), in.readBoolean(), in.readLong());
        }
    }

    /** Publishes what has changed, and what could not be published before. */
    void refresh(long nowMillis) {
        String hostId =
                context.settings().find(SparkplugSettings.HOST_ID).orElse("").strip();
        HostState last = told;
        if (last != null && !last.hostId().equals(hostId) && last.online()) {
            tell(last.hostId(), false, nowMillis);
        }
        boolean online = context.storageFault().isEmpty();
        if (!hostId.isEmpty() && (due || last == null || !last.hostId().equals(hostId) || last.online() != online)) {
            tell(hostId, online, nowMillis);
        }
    }

    /** Somebody else has published a STATE, such as the will of a host that had this name before. */
    void heard(HostState state) {
        HostState last = told;
        if (last != null && last.hostId().equals(state.hostId()) && last.online() != state.online()) {
            due = true;
        }
    }

    /** Nodes ignore a STATE that is older than the last, so its time never goes back. */
    private void tell(String hostId, boolean online, long nowMillis) {
        HostState last = told;
        HostState state = new HostState(
                hostId,
                online,
                Math.max(nowMillis, last == null ? 0 : last.timestampMillis().orElse(0) + 1));
        told = state;
        boolean changed =
                last == null || last.online() != online || !last.hostId().equals(hostId);
        due = false;
        var unused = context.builtInBroker().publish(state.message()).whenComplete((stored, failure) -> {
            if (failure != null) {
                due = true;
            }
        });
        if (changed) {
            save(state);
        }
    }

    private void save(HostState state) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeUTF(state.hostId());
            out.writeBoolean(state.online());
            out.writeLong(state.timestampMillis().orElse(0));
            context.state().put(KEY, bytes.toByteArray());
        } catch (IOException e) {
            context.event(
                    Severity.WARNING, "The STATE of " + state.hostId() + " could not be saved: " + e.getMessage());
        }
    }
}
