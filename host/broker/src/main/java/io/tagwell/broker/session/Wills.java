package io.tagwell.broker.session;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.Message;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.records.Origin;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wills of connections, from their start until they are published, withdrawn or cancelled. */
final class Wills {
    private static final String PREFIX = "will/";
    private static final int OVERHEAD_BYTES = 400;
    private static final long CONNECTED = Long.MAX_VALUE;

    /** @param dueAt when it is to be published */
    private record Will(String clientId, String owner, ClientPacket.LastWill content, long dueAt) {}

    private final Context context;
    private final Map<Long, Will> byToken = new HashMap<>();

    /** Those whose connection has ended, and which are not on their way to the journal. */
    private final Set<Long> waiting = new LinkedHashSet<>();

    private final Set<Long> changed = new HashSet<>();

    /** The memory of those that are admitted, and not yet back from the journal. */
    private final Map<Long, Long> promised = new HashMap<>();

    Wills(Context context) {
        this.context = context;
    }

    void recover() throws IOException {
        for (String key : context.storage.keys(PREFIX)) {
            BinaryReader in = Changes.reader(context.storage.get(key).orElseThrow());
            put(in.int64(), new Will(in.text(), in.text(), Changes.readWill(in), in.varint()));
        }
        changed.clear();
    }

    private static long bytesOf(ClientPacket.LastWill will) {
        Message message = will.message();
        return OVERHEAD_BYTES
                + 2L * message.topic().length()
                + message.payload().length
                + will.envelope().properties().length;
    }

    /** @param former the client's session, if it has one: the will of that is about to make room */
    boolean hasRoomFor(ClientPacket.LastWill will, @Nullable Session former) {
        Will replaced = former == null ? null : byToken.get(former.token);
        return context.willMemory.hasRoomFor(bytesOf(will) - (replaced == null ? 0 : bytesOf(replaced.content())));
    }

    /** Counts a will from its admission, so that many connections at once cannot pass the limit together. */
    void promise(Change.Opened opened) {
        if (opened.will() != null) {
            promised.put(opened.token(), bytesOf(opened.will()));
            context.willMemory.add(bytesOf(opened.will()));
        }
    }

    /** The will is declared, or its connection has ended first. */
    void endPromise(long token) {
        Long bytes = promised.remove(token);
        if (bytes != null) {
            context.willMemory.add(-bytes);
        }
    }

    void declare(Change.Opened opened) {
        endPromise(opened.token());
        if (opened.will() != null) {
            put(opened.token(), new Will(opened.clientId(), opened.owner(), opened.will(), CONNECTED));
        }
    }

    private void put(long token, Will will) {
        if (byToken.put(token, will) == null) {
            context.willMemory.add(bytesOf(will.content()));
        }
        changed.add(token);
        if (will.dueAt() != CONNECTED) {
            waiting.add(token);
        }
    }

    void connectionLost(long token, long at) {
        Will will = byToken.get(token);
        if (will != null) {
            bringForward(token, at + will.content().delaySeconds() * 1000);
        }
    }

    /** Makes it due by this time at the latest, as the end of its session does. */
    void bringForward(long token, long dueAt) {
        Will will = byToken.get(token);
        if (will != null && dueAt < will.dueAt()) {
            put(token, new Will(will.clientId(), will.owner(), will.content(), dueAt));
        }
    }

    /** The client is back in its session: a will that is still delayed is cancelled. */
    void resumed(long token, long at) {
        Will will = byToken.get(token);
        if (will != null && will.content().delaySeconds() > 0 && will.dueAt() > at) {
            remove(token);
        }
    }

    void remove(long token) {
        Will removed = byToken.remove(token);
        if (removed != null) {
            context.willMemory.add(-bytesOf(removed.content()));
            waiting.remove(token);
            changed.add(token);
        }
    }

    /** A return that is on its way through the journal will decide when it is applied. */
    void publishDue(Function<String, @Nullable Connection> connections) {
        for (long token : List.copyOf(waiting)) {
            Connection later =
                    connections.apply(requireNonNull(byToken.get(token)).clientId());
            if (later == null) {
                publishIfDue(token);
            } else if (later.isWelcome()) {
                // A full disk has held it up, and now it would bury a living device.
                remove(token);
            }
        }
    }

    /** A clock that is set back must not put it off for long. */
    private boolean isDelayed(Will will) {
        long left = will.dueAt() - context.clock.millis();
        return left > 0 && left < 2 * 1000 * will.content().delaySeconds();
    }

    void publishIfDue(long token) {
        Will will = byToken.get(token);
        if (will == null || isDelayed(will) || !waiting.remove(token)) {
            return;
        }
        Message declared = will.content().message();
        String topic = context.access
                .find(will.owner())
                .map(principal -> principal.rights(will.clientId()).storedTopic(declared.topic()))
                .orElse(null);
        // One inlet, so that the will is not called done unless it is stored.
        Inlet inlet = context.storage.inlet(new Origin(Origin.Kind.DEVICE, will.clientId()));
        if (topic == null) {
            context.report(
                    BrokerCounter.PUBLISH_PERMISSION,
                    "The will of " + Context.quoted(will.clientId()) + " is withheld: it may no longer publish there");
        } else {
            inlet.accept(
                    new Message(topic, declared.payload(), declared.qos(), declared.retained()),
                    will.content().envelope(),
                    context.recorder.unheard());
        }
        inlet.change(Recorder.record(new Change.WillDone(will.clientId(), token)), context.recorder.outcome(() -> {
            if (byToken.containsKey(token)) {
                waiting.add(token);
            }
        }));
    }

    void takeChanged(Map<String, byte @Nullable []> into) {
        for (long token : changed) {
            Will will = byToken.get(token);
            into.put(PREFIX + HexFormat.of().toHexDigits(token), will == null ? null : encode(token, will));
        }
        changed.clear();
    }

    private static byte[] encode(long token, Will will) {
        BinaryWriter out = Changes.writer().int64(token).text(will.clientId()).text(will.owner());
        Changes.writeWill(will.content(), out);
        return out.varint(will.dueAt()).toBytes();
    }
}
