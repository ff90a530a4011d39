package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DeclaredWorld;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/** The host application, as the hub calls it. */
final class SparkplugDecoder implements Decoder {
    private static final long STATE_CHECK_MILLIS = 100;

    private final DecoderContext context;
    private final Clock clock;
    private final Nodes nodes;
    private final Sessions sessions;
    private final BuiltInState state;
    private long stateCheckedMillis;

    SparkplugDecoder(byte[] snapshot, DecoderContext context, Clock clock, long maxMetrics)
            throws IOException, SetupException, WireException {
        this.context = context;
        this.clock = clock;
        nodes = new Nodes(maxMetrics);
        Snapshots.read(snapshot, nodes);
        sessions = new Sessions(nodes, context);
        state = new BuiltInState(context);
        refreshState();
    }

    @Override
    public void decode(ReceivedMessage received, SampleSink samples) throws WireException {
        refreshState();
        Message message = received.message();
        if (HostState.isState(message.topic())) {
            state.heard(HostState.parse(message.topic(), message.payload()));
            return;
        }
        SparkplugTopic topic = SparkplugTopic.parse(message.topic());
        if (topic.type().isCommand()) {
            return;
        }
        try {
            Payload payload = Payloads.decode(message.payload());
            if (Payloads.isOwn(payload, context.hubId())) {
                context.count("ownMessages");
            } else {
                sessions.accept(topic, payload, received, samples);
            }
        } catch (WireException e) {
            sessions.unreadable(topic);
            throw e;
        }
    }

    @Override
    public void forget(String topic, long timeMicros, SampleSink samples) {
        Device device = nodes.find(topic);
        if (device != null) {
            sessions.forget(device, timeMicros, samples);
        }
    }

    @Override
    public void interrupted(String origin, long timeMicros, SampleSink samples) {
        sessions.interrupted(origin, true, timeMicros, samples);
    }

    @Override
    public void restarted(String origin, long timeMicros, SampleSink samples) {
        sessions.interrupted(origin, false, timeMicros, samples);
    }

    @Override
    public void idle(long nowMicros, SampleSink samples) {
        refreshState();
        sessions.idle(nowMicros, samples);
    }

    private void refreshState() {
        long now = clock.millis();
        if (Math.abs(now - stateCheckedMillis) >= STATE_CHECK_MILLIS) {
            stateCheckedMillis = now;
            state.refresh(now);
        }
    }

    @Override
    public byte[] snapshot() throws IOException {
        return Snapshots.write(nodes);
    }

    @Override
    public Optional<DeclaredWorld> world() throws IOException {
        return BirthWorld.of(nodes);
    }

    @Override
    public Optional<String> describe(@Nullable String topic) {
        return topic == null
                ? Optional.of(Descriptions.ofAll(nodes))
                : Optional.ofNullable(nodes.find(topic)).map(Descriptions::of);
    }

    @Override
    public Optional<Command> command(String topic, String field, Value value)
            throws SetupException, UnavailableException {
        boolean allowed = context.settings().get(SparkplugSettings.ALLOW_COMMANDS);
        Device device = nodes.find(topic);
        if (device == null && !allowed) {
            throw Commands.forbidden();
        }
        return device == null ? Optional.empty() : Commands.of(device, field, value, allowed, clock.millis());
    }
}
