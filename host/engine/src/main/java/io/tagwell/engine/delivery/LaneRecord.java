package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.UUID;

/**
 * What is stored of a lane.
 *
 * @param until a journal lane's last sequence, or a stored lane's number of rows
 * @param filter a journal lane's topics
 * @param epoch the epoch of a stored lane's positions
 * @param rewindAfter where a live lane's rewind window begins
 */
record LaneRecord(Lane lane, Mark done, long until, String filter, long epoch, long rewindAfter) {
    static Lane newLane(Lane.Kind kind) {
        return new Lane(UUID.randomUUID().toString(), kind);
    }

    static LaneRecord ofJournal(Lane.Kind kind, TopicFilter filter, long after, long until) {
        return new LaneRecord(newLane(kind), Mark.through(after), until, filter.toString(), 0, after);
    }

    void write(BinaryWriter out) {
        out.text(lane.id()).text(lane.kind().name()).varint(done.sequence()).varint(done.index());
        out.varint(until).text(filter).int64(epoch).varint(rewindAfter);
    }

    static LaneRecord read(BinaryReader in) {
        Lane lane = new Lane(in.text(), Lane.Kind.valueOf(in.text()));
        return new LaneRecord(
                lane, new Mark(in.varint(), in.smallVarint()), in.varint(), in.text(), in.int64(), in.varint());
    }
}
