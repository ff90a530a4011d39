package io.tagwell.store.history.file;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.Resolution;

/**
 * Where some summaries of one resolution are stored.
 *
 * @param firstGroup with {@code groups}, the row groups that they summarize. There are none if the samples have expired.
 */
public record SummaryBlock(Resolution resolution, Extent extent, int firstGroup, int groups, long offset, int length) {
    void writeTo(BinaryWriter out) {
        extent.writeTo(out.u8(Resolution.ALL.indexOf(resolution)));
        out.varint(firstGroup).varint(groups).varint(offset).varint(length);
    }

    static SummaryBlock readFrom(BinaryReader in) {
        return new SummaryBlock(
                in.oneOf(Resolution.ALL),
                Extent.readFrom(in),
                in.smallVarint(),
                in.smallVarint(),
                in.varint(),
                in.smallVarint());
    }
}
