package io.tagwell.store.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.value.Value;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** A growing byte buffer. {@link BinaryReader} reads what it writes. Not thread-safe. */
public final class BinaryWriter {
    private static final int SPARE_BYTES = 128;

    static final int TAG_NULL = 0;
    static final int TAG_FALSE = 1;
    static final int TAG_TRUE = 2;
    static final int TAG_LONG = 3;
    static final int TAG_UNSIGNED = 4;
    static final int TAG_DOUBLE = 5;
    static final int TAG_TEXT = 6;
    static final int TAG_JSON = 7;
    static final int TAG_BYTES = 8;

    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] buffer;
    private int size;

    public BinaryWriter() {
        this(128);
    }

    public BinaryWriter(int capacity) {
        buffer = new byte[capacity];
    }

    public BinaryWriter u8(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    public BinaryWriter flag(boolean value) {
        return u8(value ? 1 : 0);
    }

    public BinaryWriter int32(int value) {
        reserve(Integer.BYTES);
        INT.set(buffer, size, value);
        size += Integer.BYTES;
        return this;
    }

    /** Fills in a length or checksum that was not known when its place was written. */
    public void int32At(int offset, int value) {
        INT.set(buffer, offset, value);
    }

    public BinaryWriter int64(long value) {
        reserve(Long.BYTES);
        LONG.set(buffer, size, value);
        size += Long.BYTES;
        return this;
    }

    /** Seven bits a byte, lowest first. Short for small numbers that are not negative. */
    public BinaryWriter varint(long value) {
        reserve(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    /** Zigzag, then {@link #varint}. Short for small numbers of either sign. */
    public BinaryWriter signedVarint(long value) {
        return varint((value << 1) ^ (value >> 63));
    }

    /** The bytes with no length before them. */
    public BinaryWriter raw(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
        return this;
    }

    public BinaryWriter bytes(byte[] bytes) {
        return varint(bytes.length).raw(bytes, 0, bytes.length);
    }

    public BinaryWriter text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    public BinaryWriter value(Value value) {
        return switch (value.type()) {
            case NULL -> u8(TAG_NULL);
            case BOOLEAN -> u8(value.asBoolean() ? TAG_TRUE : TAG_FALSE);
            case LONG -> u8(TAG_LONG).signedVarint(value.asLong());
            case UNSIGNED_LONG -> u8(TAG_UNSIGNED).int64(value.asLong());
            case DOUBLE -> u8(TAG_DOUBLE).int64(Double.doubleToRawLongBits(value.asDouble()));
            case TEXT -> u8(TAG_TEXT).text(value.asText());
            case JSON -> u8(TAG_JSON).text(value.asText());
            case BYTES -> u8(TAG_BYTES).bytes(value.asBytes());
        };
    }

    public int size() {
        return size;
    }

    /** Forgets all but the first {@code newSize} bytes. */
    public void truncate(int newSize) {
        size = Objects.checkIndex(newSize, size + 1);
    }

    /** The buffer itself, valid up to {@link #size()} and until the next write. */
    public byte[] array() {
        return buffer;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(buffer, size);
    }

    private void reserve(int more) {
        if (buffer.length - size < more) {
            // With a little to spare, or the few bytes that follow a large value would double the buffer.
            int needed = Math.addExact(size, more + SPARE_BYTES);
            buffer = Arrays.copyOf(buffer, Math.max(needed, buffer.length * 2));
        }
    }
}
