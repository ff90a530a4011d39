package io.tagwell.store.history.file;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a file holds, and where. */
public record Footer(List<RowGroup> groups, List<SummaryBlock> blocks) {
    byte[] encode() throws IOException {
        BinaryWriter out = new BinaryWriter().varint(groups.size());
        groups.forEach(group -> group.writeTo(out));
        blocks.forEach(block -> block.writeTo(out));
        return Page.ofIndex(out.toBytes()).stored();
    }

    /** What follows the page is ignored. */
    static Footer decode(byte[] page) throws IOException {
        BinaryReader in = new BinaryReader(Page.readBody(new ByteArrayInputStream(page), new ZstdDecompressor()));
        List<RowGroup> groups = new ArrayList<>();
        for (int left = in.smallVarint(); left > 0; left--) {
            groups.add(RowGroup.readFrom(in));
        }
        List<SummaryBlock> blocks = new ArrayList<>();
        while (in.remaining() > 0) {
            blocks.add(SummaryBlock.readFrom(in));
        }
        return new Footer(groups, blocks);
    }
}
