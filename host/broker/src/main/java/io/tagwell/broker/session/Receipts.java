package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * A client's QoS 2 messages that are taken and not yet released. A restore or damage can bring back a packet id that the
 * client has long since released, so a message is a repeat only if its content is the same too.
 */
final class Receipts {
    private final Map<Integer, Integer> checksums = new HashMap<>(0);

    /** False if it is a repeat. */
    boolean take(int packetId, String topic, byte[] payload) {
        CRC32C content = new CRC32C();
        content.update(topic.getBytes(UTF_8));
        content.update(0);
        content.update(payload);
        Integer checksum = (int) content.getValue();
        return !checksum.equals(checksums.put(packetId, checksum));
    }

    boolean has(int packetId) {
        return checksums.containsKey(packetId);
    }

    /** False if it was not taken. */
    boolean release(int packetId) {
        return checksums.remove(packetId) != null;
    }

    Receipts copy() {
        Receipts copy = new Receipts();
        copy.checksums.putAll(checksums);
        return copy;
    }

    void write(BinaryWriter out) {
        Changes.writeAll(
                checksums.entrySet(),
                out,
                (each, to) -> to.varint(each.getKey()).varint(Integer.toUnsignedLong(each.getValue())));
    }

    void read(BinaryReader in) {
        for (int left = in.smallVarint(); left > 0; left--) {
            checksums.put(in.smallVarint(), (int) in.varint());
        }
    }
}
