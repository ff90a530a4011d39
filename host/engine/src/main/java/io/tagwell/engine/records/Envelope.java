package io.tagwell.engine.records;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/**
 * What a client of the built-in broker sent with its message.
 *
 * @param properties the MQTT 5 properties that subscribers get unchanged, as they are on the wire
 * @param expirySeconds the Message Expiry Interval, or {@link #NEVER}
 * @param packetId of a QoS 2 message of a saved session, which from this record on knows a repeat of it; otherwise 0
 */
public record Envelope(byte[] properties, long expirySeconds, int packetId) {
    public static final long NEVER = -1;
    public static final Envelope NONE = new Envelope(new byte[0], NEVER, 0);

    public Envelope withPacketId(int id) {
        return new Envelope(properties, expirySeconds, id);
    }

    boolean isEmpty() {
        return properties.length == 0 && expirySeconds == NEVER && packetId == 0;
    }

    public void write(BinaryWriter out) {
        out.bytes(properties).signedVarint(expirySeconds).varint(packetId);
    }

    public static Envelope read(BinaryReader in) {
        return new Envelope(in.bytes(), in.signedVarint(), in.smallVarint());
    }
}
