package io.tagwell.engine.delivery.store;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.runtime.row.Selection;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a lane.
 *
 * @param until a journal lane's last sequence, or a stored lane's number of rows
 * @param selection a journal lane's; null for the others
 * @param epoch the epoch of the others' positions
 * @param rewindAfter where a live lane's rewind window begins
 */
public record LaneRecord(
        Lane lane, Mark done, long until, @Nullable Selection selection, long epoch, long rewindAfter) {
    public static Lane newLane(Lane.Kind kind) {
        return new Lane(UUID.randomUUID().toString(), kind);
    }

    public static LaneRecord ofJournal(Lane.Kind kind, Selection selection, long after, long until) {
        return new LaneRecord(newLane(kind), Mark.through(after), until, selection, 0, after);
    }

    void write(BinaryWriter out) {
        out.text(lane.id()).text(lane.kind().name()).varint(done.sequence()).varint(done.index());
        out.varint(until).flag(selection != null);
        if (selection != null) {
            out.text(selection.mode().name()).text(Objects.toString(selection.filter(), ""));
            out.text(selection.branch()).text(selection.domain());
            out.text(selection.typeUri()).text(selection.instanceUri()).text(selection.propertyUri());
            out.flag(selection.raw()).flag(selection.emitFullRow()).flag(selection.includeWatermarks());
            out.text(selection.enumValues().name());
        }
        out.int64(epoch).varint(rewindAfter);
    }

    static LaneRecord read(BinaryReader in) {
        Lane lane = new Lane(in.text(), Lane.Kind.valueOf(in.text()));
        Mark done = new Mark(in.varint(), in.smallVarint());
        return new LaneRecord(lane, done, in.varint(), in.flag() ? readSelection(in) : null, in.int64(), in.varint());
    }

    private static Selection readSelection(BinaryReader in) {
        Mode mode = Mode.valueOf(in.text());
        String filter = in.text();
        return new Selection(
                mode,
                filter.isEmpty() ? null : TopicFilter.parse(filter),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.flag(),
                in.flag(),
                in.flag(),
                Selection.EnumValues.valueOf(in.text()));
    }
}
