package io.tagwell.broker.session;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.List;

/**
 * All that a session's delivery needs to go on after a crash. Any one of these is a true state, so the newest wins.
 *
 * @param version rises with each that the journal gets
 */
record Progress(long version, Backlog.Cursor cursor, RetainedScan.Place scan, List<Flight.Saved> flights) {
    void write(BinaryWriter out) {
        out.varint(version);
        cursor.write(out);
        out.varint(scan.sequence()).text(scan.filter()).text(scan.afterTopic());
        Changes.writeAll(flights, out, Flight.Saved::write);
    }

    static Progress read(BinaryReader in) {
        return new Progress(
                in.varint(),
                Backlog.Cursor.read(in),
                new RetainedScan.Place(in.varint(), in.text(), in.text()),
                Changes.readAll(in, Flight.Saved::read));
    }
}
