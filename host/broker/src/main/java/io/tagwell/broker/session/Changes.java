package io.tagwell.broker.session;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.engine.records.Envelope;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The stored form of changes, and of the parts that they share with the checkpoint. */
final class Changes {
    static final int VERSION = 1;

    private static final int OPENED = 1;
    private static final int LEFT = 2;
    private static final int ENDED = 3;
    private static final int SUBSCRIBED = 4;
    private static final int UNSUBSCRIBED = 5;
    private static final int RELEASED = 6;
    private static final int PROGRESSED = 7;
    private static final int WILL_DONE = 8;

    private Changes() {}

    static BinaryWriter writer() {
        return new BinaryWriter(64).u8(VERSION);
    }

    static BinaryReader reader(byte[] stored) {
        return new BinaryReader(stored).expectVersion(VERSION, "broker's state");
    }

    static byte[] encode(Change change) {
        BinaryWriter out = writer().text(change.clientId()).int64(change.token());
        if (change instanceof Change.Opened opened) {
            out.u8(OPENED)
                    .varint(opened.at())
                    .text(opened.owner())
                    .flag(opened.cleanStart())
                    .varint(opened.expirySeconds());
            out.flag(opened.will() != null);
            if (opened.will() != null) {
                writeWill(opened.will(), out);
            }
        } else if (change instanceof Change.Left left) {
            out.u8(LEFT).varint(left.at()).varint(left.expirySeconds()).flag(left.withWill());
        } else if (change instanceof Change.Ended ended) {
            out.u8(ENDED).varint(ended.at());
        } else if (change instanceof Change.Subscribed subscribed) {
            writeAll(subscribed.subscriptions(), out.u8(SUBSCRIBED), Subscription::write);
        } else if (change instanceof Change.Unsubscribed unsubscribed) {
            writeAll(unsubscribed.filters(), out.u8(UNSUBSCRIBED), (filter, to) -> to.text(filter));
        } else if (change instanceof Change.Released released) {
            out.u8(RELEASED).varint(released.packetId());
        } else if (change instanceof Change.Progressed progressed) {
            progressed.progress().write(out.u8(PROGRESSED));
        } else {
            out.u8(WILL_DONE);
        }
        return out.toBytes();
    }

    static Change decode(byte[] body) {
        BinaryReader in = reader(body);
        String clientId = in.text();
        long token = in.int64();
        int kind = in.u8();
        return switch (kind) {
            case OPENED ->
                new Change.Opened(
                        clientId,
                        token,
                        in.varint(),
                        in.text(),
                        in.flag(),
                        in.varint(),
                        in.flag() ? readWill(in) : null);
            case LEFT -> new Change.Left(clientId, token, in.varint(), in.varint(), in.flag());
            case ENDED -> new Change.Ended(clientId, token, in.varint());
            case SUBSCRIBED -> new Change.Subscribed(clientId, token, readAll(in, Subscription::read));
            case UNSUBSCRIBED -> new Change.Unsubscribed(clientId, token, readAll(in, BinaryReader::text));
            case RELEASED -> new Change.Released(clientId, token, in.smallVarint());
            case PROGRESSED -> new Change.Progressed(clientId, token, Progress.read(in));
            case WILL_DONE -> new Change.WillDone(clientId, token);
            default ->
                throw new IllegalStateException(
                        "The journal has a session change of kind " + kind + ", from a later Tagwell");
        };
    }

    static void writeWill(ClientPacket.LastWill will, BinaryWriter out) {
        Message message = will.message();
        out.text(message.topic())
                .bytes(message.payload())
                .u8(message.qos().level())
                .flag(message.retained());
        will.envelope().write(out);
        out.varint(will.delaySeconds());
    }

    static ClientPacket.LastWill readWill(BinaryReader in) {
        return new ClientPacket.LastWill(
                new Message(in.text(), in.bytes(), Qos.of(in.u8()), in.flag()), Envelope.read(in), in.varint());
    }

    static <T> void writeAll(Collection<T> items, BinaryWriter out, BiConsumer<T, BinaryWriter> writer) {
        out.varint(items.size());
        items.forEach(item -> writer.accept(item, out));
    }

    static <T> List<T> readAll(BinaryReader in, Function<BinaryReader, T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = in.smallVarint(); left > 0; left--) {
            items.add(reader.apply(in));
        }
        return items;
    }
}
