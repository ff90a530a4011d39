package io.tagwell.engine.delivery.store;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a subscription: its cursors. Everything else of it is filed under {@code uid}.
 *
 * @param startedAfter the sequence at which it began
 * @param tracking whether it keeps last values
 * @param dropped how many messages it has given up
 * @param gap the times of their samples, until a backfill has covered them
 * @param lanes the live lane first
 */
public record SubscriptionRecord(
        String uid,
        String destinationId,
        String name,
        long startedAfter,
        boolean tracking,
        long dropped,
        @Nullable Span gap,
        List<LaneRecord> lanes,
        List<BackfillJob> jobs) {
    public static final String PREFIX = "subscription/";
    private static final int VERSION = 1;

    public static List<SubscriptionRecord> loadAll(StateStore store) throws IOException {
        List<SubscriptionRecord> records = new ArrayList<>();
        store.forEach(PREFIX, (key, bytes) -> records.add(decode(bytes)));
        return records;
    }

    public byte[] encode() {
        BinaryWriter out =
                new BinaryWriter().u8(VERSION).text(uid).text(destinationId).text(name);
        out.varint(startedAfter).flag(tracking).varint(dropped).flag(gap != null);
        if (gap != null) {
            out.int64(gap.fromMicros()).int64(gap.toMicros());
        }
        out.varint(lanes.size());
        lanes.forEach(lane -> lane.write(out));
        out.varint(jobs.size());
        jobs.forEach(job -> job.write(out));
        return out.toBytes();
    }

    static SubscriptionRecord decode(byte[] bytes) {
        BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "subscription");
        return new SubscriptionRecord(
                in.text(),
                in.text(),
                in.text(),
                in.varint(),
                in.flag(),
                in.varint(),
                in.flag() ? new Span(in.int64(), in.int64()) : null,
                IntStream.range(0, in.count())
                        .mapToObj(unused -> LaneRecord.read(in))
                        .toList(),
                IntStream.range(0, in.count())
                        .mapToObj(unused -> BackfillJob.read(in))
                        .toList());
    }
}
