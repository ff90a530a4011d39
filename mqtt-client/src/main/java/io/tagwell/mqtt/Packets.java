package io.tagwell.mqtt;

/** The few packets that are written without Paho, and the numbers of all. */
final class Packets {
    static final int CONNACK = 2;
    static final int PUBLISH = 3;
    static final int PUBACK = 4;
    static final int PUBREC = 5;
    static final int PUBREL = 6;
    static final int PUBCOMP = 7;
    static final int SUBACK = 9;
    static final int UNSUBACK = 11;
    static final int PINGREQ = 12;
    static final int PINGRESP = 13;
    static final int DISCONNECT = 14;

    private Packets() {}

    /** A packet of fewer than 128 bytes. Each of {@code body} gives its lowest byte. */
    static byte[] of(int type, int... body) {
        byte[] packet = new byte[2 + body.length];
        packet[0] = (byte) (type << 4);
        packet[1] = (byte) body.length;
        for (int i = 0; i < body.length; i++) {
            packet[2 + i] = (byte) body[i];
        }
        return packet;
    }

    static byte[] ack(int type, int id) {
        return of(type, id >> 8, id);
    }

    /** The size of a whole packet that has this much after its fixed header. */
    static long size(long remaining) {
        return 1 + lengthBytes(remaining) + remaining;
    }

    private static int lengthBytes(long length) {
        return length < 1 << 7 ? 1 : length < 1 << 14 ? 2 : length < 1 << 21 ? 3 : 4;
    }
}
