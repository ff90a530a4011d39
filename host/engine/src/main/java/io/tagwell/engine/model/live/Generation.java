package io.tagwell.engine.model.live;

import io.tagwell.engine.model.WorldId;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/**
 * What the journal and the state store say of one generation.
 *
 * @param digest of the model's text; empty for the end of a world
 * @param first whether the world did not exist just before it
 */
record Generation(WorldId world, long number, String digest, boolean first, long timeMicros) {
    private static final int FORMAT = 1;

    boolean ended() {
        return digest.isEmpty();
    }

    ModelChange at(long sequence) {
        return new ModelChange(world, number, sequence, ended(), timeMicros);
    }

    BinaryWriter write() {
        return new BinaryWriter()
                .u8(FORMAT)
                .text(world.branch())
                .text(world.domain())
                .varint(number)
                .text(digest)
                .flag(first)
                .int64(timeMicros);
    }

    static Generation read(BinaryReader in) {
        in.expectVersion(FORMAT, "model");
        return new Generation(new WorldId(in.text(), in.text()), in.varint(), in.text(), in.flag(), in.int64());
    }
}
