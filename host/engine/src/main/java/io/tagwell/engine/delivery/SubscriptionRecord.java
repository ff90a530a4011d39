package io.tagwell.engine.delivery;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What is stored of a subscription: its cursors. Everything else of it is filed under {@code uid}.
 *
 * @param startedAfter the sequence at which it began
 * @param tracked the filter that its last values were gathered under, or empty if it keeps none
 * @param dropped how many messages {@code DropOldest} has skipped
 * @param lanes the live lane first
 */
record SubscriptionRecord(
        String uid,
        String destinationId,
        String name,
        boolean raw,
        long startedAfter,
        String tracked,
        long dropped,
        List<LaneRecord> lanes) {
    static final String PREFIX = "subscription/";
    private static final int VERSION = 1;

    static List<SubscriptionRecord> loadAll(StateStore store) throws IOException {
        List<SubscriptionRecord> records = new ArrayList<>();
        for (String key : store.keys(PREFIX)) {
            store.get(key).map(SubscriptionRecord::decode).ifPresent(records::add);
        }
        return records;
    }

    byte[] encode() {
        BinaryWriter out = new BinaryWriter()
                .u8(VERSION)
                .text(uid)
                .text(destinationId)
                .text(name)
                .flag(raw);
        out.varint(startedAfter).text(tracked).varint(dropped).varint(lanes.size());
        lanes.forEach(lane -> lane.write(out));
        return out.toBytes();
    }

    static SubscriptionRecord decode(byte[] bytes) {
        BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "subscription");
        return new SubscriptionRecord(
                in.text(),
                in.text(),
                in.text(),
                in.flag(),
                in.varint(),
                in.text(),
                in.varint(),
                IntStream.range(0, in.smallVarint())
                        .mapToObj(unused -> LaneRecord.read(in))
                        .toList());
    }
}
