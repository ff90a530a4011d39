package io.tagwell.plugin.sparkplug.internal.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.tagwell.api.mqtt.Message;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Whole payloads, and the two metrics that the protocol itself uses. */
public final class Payloads {
    public static final String BD_SEQ = "bdSeq";
    public static final String REBIRTH = "Node Control/Rebirth";

    static final String COMPRESSED = "SPBV1.0_COMPRESSED";
    /** Two bytes of payload can ask for a hundred of heap, so the parts of a large payload are counted first. */
    static final int MAX_PARTS = 1_000_000;

    private static final String OWN = "tagwell:";
    private static final int MAX_DEPTH = 64;

    private Payloads() {}

    /** Parses a payload, unwrapping it if it is compressed in Tahu's way. */
    public static Payload decode(byte[] bytes) throws WireException {
        Payload payload = parse(bytes);
        return payload.getUuid().equals(COMPRESSED) ? parse(inflate(payload)) : payload;
    }

    /**
     * Every payload of this hub's edge nodes starts here. It carries the hub's id as its {@code uuid}, by which the host
     * application knows it when it comes back, through whichever brokers, and does not decode it into a loop.
     */
    public static Payload.Builder own(String hubId) {
        return Payload.newBuilder().setUuid(OWN + hubId);
    }

    public static boolean isOwn(Payload payload, String hubId) {
        return payload.getUuid().startsWith(OWN) && payload.getUuid().equals(OWN + hubId);
    }

    /** The session number of an NBIRTH or NDEATH, in whichever integer type it came. */
    public static OptionalLong bdSeq(Payload payload) {
        for (Metric metric : payload.getMetricsList()) {
            if (metric.getName().equals(BD_SEQ) && (metric.hasLongValue() || metric.hasIntValue())) {
                return OptionalLong.of(metric.hasLongValue() ? metric.getLongValue() : metric.getIntValue());
            }
        }
        return OptionalLong.empty();
    }

    public static Metric bdSeqMetric(long bdSeq, long timestampMillis) {
        return named(BD_SEQ, DataType.INT64, timestampMillis)
                .setLongValue(bdSeq)
                .build();
    }

    /** False in a birth, and true in the command that asks for one. */
    public static Metric rebirthMetric(boolean value, long timestampMillis) {
        return named(REBIRTH, DataType.BOOLEAN, timestampMillis)
                .setBooleanValue(value)
                .build();
    }

    public static boolean asksForRebirth(Payload command) {
        return command.getMetricsList().stream()
                .anyMatch(metric -> metric.getName().equals(REBIRTH) && metric.getBooleanValue());
    }

    /** A metric as a birth or command has it, still without its value. */
    public static Metric.Builder named(String name, DataType type, long timestampMillis) {
        return Metric.newBuilder().setName(name).setDatatype(type.code()).setTimestamp(timestampMillis);
    }

    private static Payload parse(byte[] bytes) throws WireException {
        try {
            if (bytes.length > MAX_PARTS) {
                countParts(CodedInputStream.newInstance(bytes), Payload.getDescriptor(), 0, 0);
            }
            CodedInputStream input = CodedInputStream.newInstance(bytes);
            input.setRecursionLimit(MAX_DEPTH);
            return Payload.parseFrom(input);
        } catch (IOException e) {
            throw new WireException("The payload is not Sparkplug B, is cut short, or nests more than 64 levels deep");
        }
    }

    private static int countParts(CodedInputStream input, Descriptor type, int depth, int before)
            throws IOException, WireException {
        int parts = before;
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            int wireType = WireFormat.getTagWireType(tag);
            boolean nested = field != null
                    && field.getType() == FieldDescriptor.Type.MESSAGE
                    && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED;
            if (depth > MAX_DEPTH || wireType == WireFormat.WIRETYPE_START_GROUP) {
                throw new IOException("Not the shape of a payload");
            }
            if ((field == null
                            || nested
                            || field.isRepeated()
                            || wireType != field.getLiteType().getWireType())
                    && ++parts > MAX_PARTS) {
                throw new WireException("A payload may have at most 1,000,000 metrics, properties and cells in all");
            }
            if (field != null && nested) {
                int outer = input.pushLimit(input.readRawVarint32());
                parts = countParts(input, field.getMessageType(), depth + 1, parts);
                input.popLimit(outer);
            } else {
                input.skipField(tag);
            }
        }
        return parts;
    }

    private static byte[] inflate(Payload wrapper) throws WireException {
        String algorithm = wrapper.getMetricsList().stream()
                .filter(metric -> metric.getName().equals("algorithm"))
                .map(metric -> metric.getStringValue().toUpperCase(Locale.ROOT))
                .findFirst()
                .orElse("DEFLATE");
        InputStream body = wrapper.getBody().newInput();
        try (InputStream inflated = switch (algorithm) {
            case "GZIP" -> new GZIPInputStream(body);
            case "DEFLATE" -> new InflaterInputStream(body);
            default -> throw new WireException("A payload is compressed with GZIP or DEFLATE, not " + algorithm);
        }) {
            byte[] bytes = inflated.readNBytes(Message.MAX_PAYLOAD_BYTES + 1);
            if (bytes.length > Message.MAX_PAYLOAD_BYTES) {
                throw new WireException("A compressed payload may hold at most 16 MiB");
            }
            return bytes;
        } catch (IOException e) {
            throw new WireException("The " + algorithm + " body is damaged or cut short");
        }
    }
}
