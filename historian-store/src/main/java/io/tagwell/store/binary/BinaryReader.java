package io.tagwell.store.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.value.Value;
import java.util.Arrays;
import java.util.List;

/** Reads what {@link BinaryWriter} wrote. Bytes that end early or make no sense throw IllegalStateException. */
public final class BinaryReader {
    private final byte[] buffer;
    private final int end;
    private int position;

    public BinaryReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public BinaryReader(byte[] bytes, int offset, int length) {
        buffer = bytes;
        position = offset;
        end = offset + length;
    }

    /** Reads a format's leading version byte, and refuses what a later Tagwell wrote. */
    public BinaryReader expectVersion(int version, String what) {
        int found = u8();
        if (found != version) {
            throw new IllegalStateException(
                    "The stored " + what + " has format " + found + ", and this Tagwell reads format " + version);
        }
        return this;
    }

    public int u8() {
        return buffer[take(1)] & 0xFF;
    }

    public boolean flag() {
        return u8() != 0;
    }

    public int int32() {
        return (int) BinaryWriter.INT.get(buffer, take(Integer.BYTES));
    }

    public long int64() {
        return (long) BinaryWriter.LONG.get(buffer, take(Long.BYTES));
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = u8();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new IllegalStateException("A stored number has no end");
    }

    /** A {@link #varint} that was written from an int. */
    public int smallVarint() {
        return (int) varint();
    }

    /** How many things follow, each of at least a byte. It is safe to allocate for. */
    public int count() {
        long count = varint();
        if (count < 0 || count > remaining()) {
            throw new IllegalStateException("Stored bytes end early");
        }
        return (int) count;
    }

    /** The choice whose place was written as one byte. */
    public <T> T oneOf(List<T> choices) {
        int place = u8();
        if (place >= choices.size()) {
            throw new IllegalStateException("A stored choice has the unknown number " + place);
        }
        return choices.get(place);
    }

    public long signedVarint() {
        long zigzag = varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    public byte[] bytes() {
        int length = smallVarint();
        int start = take(length);
        return Arrays.copyOfRange(buffer, start, start + length);
    }

    public String text() {
        int length = smallVarint();
        return new String(buffer, take(length), length, UTF_8);
    }

    public Value value() {
        int tag = u8();
        return switch (tag) {
            case BinaryWriter.TAG_NULL -> Value.NULL;
            case BinaryWriter.TAG_FALSE -> Value.FALSE;
            case BinaryWriter.TAG_TRUE -> Value.TRUE;
            case BinaryWriter.TAG_LONG -> Value.of(signedVarint());
            case BinaryWriter.TAG_UNSIGNED -> Value.ofUnsigned(int64());
            case BinaryWriter.TAG_DOUBLE -> Value.of(Double.longBitsToDouble(int64()));
            case BinaryWriter.TAG_TEXT -> Value.of(text());
            case BinaryWriter.TAG_JSON -> Value.ofJson(text());
            case BinaryWriter.TAG_BYTES -> Value.ofBytes(bytes());
            default -> throw new IllegalStateException("A stored value has the unknown type " + tag);
        };
    }

    public int remaining() {
        return end - position;
    }

    /** Passes over bytes, and returns the offset in the array at which they start. */
    public int take(int length) {
        if (length < 0 || length > end - position) {
            throw new IllegalStateException("Stored bytes end early");
        }
        position += length;
        return position - length;
    }
}
