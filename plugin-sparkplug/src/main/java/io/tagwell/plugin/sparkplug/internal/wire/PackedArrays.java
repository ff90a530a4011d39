package io.tagwell.plugin.sparkplug.internal.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Arrays: numbers packed little-endian, strings ended by NUL, and booleans as a count and then bits, highest first. */
final class PackedArrays {
    /** A bit of payload becomes six characters of JSON, so the payload's own limit is not enough. */
    static final int MAX_ELEMENTS = 1_000_000;

    private PackedArrays() {}

    static Value read(DataType element, ByteString packed) throws WireException {
        ByteBuffer bytes = packed.asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
        return Json.build(json -> {
            json.writeStartArray();
            switch (element) {
                case BOOLEAN -> readBooleans(bytes, json);
                case STRING -> readStrings(packed, json);
                default -> readNumbers(element, bytes, json);
            }
            json.writeEndArray();
        });
    }

    private static void readBooleans(ByteBuffer bytes, JsonGenerator json) throws IOException, WireException {
        if (!bytes.hasRemaining()) {
            return;
        }
        long count = bytes.remaining() < Integer.BYTES ? Long.MAX_VALUE : Integer.toUnsignedLong(bytes.getInt());
        if (count > bytes.remaining() * 8L) {
            throw new WireException("A BooleanArray has fewer bits than its count says");
        }
        limit(count);
        for (int at = 0; at < count; at++) {
            json.writeBoolean((bytes.get(Integer.BYTES + at / 8) & (0x80 >> (at % 8))) != 0);
        }
    }

    private static void readStrings(ByteString packed, JsonGenerator json) throws IOException, WireException {
        String all = packed.toStringUtf8();
        int count = 0;
        int start = 0;
        while (start < all.length()) {
            int end = all.indexOf('\0', start);
            if (end < 0) {
                throw new WireException("The last string of a StringArray does not end with NUL");
            }
            limit(++count);
            json.writeString(all.substring(start, end));
            start = end + 1;
        }
    }

    private static void readNumbers(DataType element, ByteBuffer bytes, JsonGenerator json)
            throws IOException, WireException {
        int size = size(element);
        if (bytes.remaining() % size != 0) {
            throw new WireException(bytes.remaining() + " bytes are not a whole number of " + element + " elements");
        }
        limit(bytes.remaining() / size);
        while (bytes.hasRemaining()) {
            Json.write(
                    json,
                    switch (element) {
                        case FLOAT -> Scalars.ofFloat(element, bytes.getFloat());
                        case DOUBLE -> Value.of(bytes.getDouble());
                        case INT8, UINT8 -> Scalars.ofLong(element, bytes.get());
                        case INT16, UINT16 -> Scalars.ofLong(element, bytes.getShort());
                        case INT32, UINT32 -> Scalars.ofLong(element, bytes.getInt());
                        default -> Scalars.ofLong(element, bytes.getLong());
                    });
        }
    }

    /** An array has no way to say null, so a null element is refused. */
    static ByteString write(DataType type, DataType element, Value array) throws WireException {
        JsonNode items = array.type() == ValueType.JSON ? Json.read(array.asText()) : null;
        if (items == null || !items.isArray()) {
            throw Scalars.unfit(type, array);
        }
        limit(items.size());
        return switch (element) {
            case BOOLEAN -> writeBooleans(items);
            case STRING -> writeStrings(items);
            default -> writeNumbers(element, items);
        };
    }

    private static ByteString writeBooleans(JsonNode items) throws WireException {
        byte[] bytes = new byte[Integer.BYTES + (items.size() + 7) / 8];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(items.size());
        for (int at = 0; at < items.size(); at++) {
            if (Scalars.toBoolean(Json.value(items.get(at)))) {
                bytes[Integer.BYTES + at / 8] |= (byte) (0x80 >> (at % 8));
            }
        }
        return ByteString.copyFrom(bytes);
    }

    private static ByteString writeStrings(JsonNode items) throws WireException {
        StringBuilder all = new StringBuilder();
        for (JsonNode item : items) {
            if (!item.isTextual() || item.textValue().indexOf('\0') >= 0) {
                throw new WireException("The elements of a StringArray are text without NUL");
            }
            all.append(item.textValue()).append('\0');
        }
        return ByteString.copyFromUtf8(all.toString());
    }

    private static ByteString writeNumbers(DataType element, JsonNode items) throws WireException {
        ByteBuffer bytes = ByteBuffer.allocate(items.size() * size(element)).order(ByteOrder.LITTLE_ENDIAN);
        for (JsonNode item : items) {
            Value value = Json.value(item);
            switch (element) {
                case FLOAT -> bytes.putFloat((float) Scalars.toDouble(element, value));
                case DOUBLE -> bytes.putDouble(Scalars.toDouble(element, value));
                case INT8, UINT8 -> bytes.put((byte) Scalars.toInteger(element, value));
                case INT16, UINT16 -> bytes.putShort((short) Scalars.toInteger(element, value));
                case INT32, UINT32 -> bytes.putInt((int) Scalars.toInteger(element, value));
                default -> bytes.putLong(Scalars.toInteger(element, value));
            }
        }
        return ByteString.copyFrom(bytes.flip());
    }

    private static int size(DataType element) {
        return switch (element) {
            case FLOAT -> Float.BYTES;
            case DOUBLE -> Double.BYTES;
            default -> element.integerBits() / 8;
        };
    }

    private static void limit(long elements) throws WireException {
        if (elements > MAX_ELEMENTS) {
            throw new WireException("An array may have at most 1,000,000 elements");
        }
    }
}
