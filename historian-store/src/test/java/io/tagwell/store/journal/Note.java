package io.tagwell.store.journal;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.nio.charset.StandardCharsets;

/** A record for tests. Its text may be any bytes, one for each character. */
record Note(int key, String text) {
    static final String POISON = "cannot be encoded";

    static final RecordCodec<Note> CODEC = new RecordCodec<>() {
        @Override
        public int key(Note note) {
            return note.key;
        }

        @Override
        public void encode(Note note, BinaryWriter out) {
            out.signedVarint(note.key);
            if (note.text.equals(POISON)) {
                throw new IllegalArgumentException(POISON);
            }
            out.bytes(note.text.getBytes(StandardCharsets.ISO_8859_1));
        }

        @Override
        public Note decode(BinaryReader in) {
            return new Note((int) in.signedVarint(), new String(in.bytes(), StandardCharsets.ISO_8859_1));
        }
    };

    static Note numbered(int number) {
        return new Note(number % 3, "note " + number);
    }
}
