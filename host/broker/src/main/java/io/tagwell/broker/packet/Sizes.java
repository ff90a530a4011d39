package io.tagwell.broker.packet;

/** Lengths on the wire. */
public final class Sizes {
    private Sizes() {}

    /** The bytes of a Variable Byte Integer. */
    public static int varint(int value) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(value | 1) + 6) / 7;
    }

    /** So many bytes, after their number as a Variable Byte Integer. */
    public static int prefixed(int bytes) {
        return varint(bytes) + bytes;
    }
}
