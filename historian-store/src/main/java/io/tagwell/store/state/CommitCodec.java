package io.tagwell.store.state;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.segment.Frame;
import io.tagwell.store.segment.Segment;
import io.tagwell.store.state.Changes.Change;
import java.util.List;

/** The steps of one commit, as the payload of one frame. */
final class CommitCodec {
    private static final int PUT = 1;
    private static final int DELETE = 2;
    private static final int DELETE_PREFIX = 3;

    private CommitCodec() {}

    static void encode(List<Change> steps, BinaryWriter out) {
        for (Change step : steps) {
            if (step instanceof Change.Put put) {
                writeKey(out.u8(PUT), put.key()).bytes(put.value());
            } else if (step instanceof Change.Delete delete) {
                writeKey(out.u8(DELETE), delete.key());
            } else if (step instanceof Change.DeletePrefix delete) {
                writeKey(out.u8(DELETE_PREFIX), delete.prefix());
            }
        }
    }

    /** Applies a stored commit. Commits and recovery both go this way, so they cannot disagree. */
    static void apply(Segment segment, Frame frame, KeyIndex index) {
        BinaryReader in = frame.payload();
        while (in.remaining() > 0) {
            int before = in.remaining();
            int step = in.u8();
            String key = readKey(in);
            switch (step) {
                case PUT -> {
                    int length = in.smallVarint();
                    int at = in.take(length);
                    int checksum = Frame.checksum(frame.array(), at, length);
                    int footprint = Frame.HEADER_BYTES + before - in.remaining();
                    index.put(new StoredValue(key, segment, frame.fileOffsetOf(at), length, checksum, footprint));
                }
                case DELETE -> index.delete(key);
                case DELETE_PREFIX -> index.deletePrefix(key);
                default -> throw new IllegalStateException("A stored commit has the unknown step " + step);
            }
        }
    }

    /** By UTF-16 unit: UTF-8 would turn half a surrogate pair into a question mark, and so one key into another. */
    private static BinaryWriter writeKey(BinaryWriter out, String key) {
        out.varint(key.length());
        for (int i = 0; i < key.length(); i++) {
            out.varint(key.charAt(i));
        }
        return out;
    }

    private static String readKey(BinaryReader in) {
        char[] key = new char[in.count()];
        for (int i = 0; i < key.length; i++) {
            key[i] = (char) in.smallVarint();
        }
        return new String(key);
    }
}
