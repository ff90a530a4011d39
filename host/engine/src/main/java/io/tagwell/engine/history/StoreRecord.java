package io.tagwell.engine.history;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where history is, which is not where the settings want it until a move has ended. See docs/formats/postgres.md.
 *
 * @param address null for the embedded store
 * @param mark what the journal has been let go by. Null until the database has been opened once.
 * @param copied the samples of the move that brought it here, or -1
 * @param gaps the times for which the database has been set back
 */
record StoreRecord(
        PostgresSettings.@Nullable Address address,
        String sealedPassword,
        @Nullable Mark mark,
        long copied,
        List<Gap> gaps) {
    static final int VERSION = 1;
    static final StoreRecord FIRST = new StoreRecord(null, "", null, -1, List.of());

    private static final String KEY = "historian/store";
    private static final int MAX_GAPS = 32;

    /** Both ends are inclusive. */
    record Gap(long fromMicros, long toMicros) {}

    StoreRecord at(PostgresSettings.@Nullable Address other, String otherPassword) {
        return new StoreRecord(other, otherPassword, mark, copied, gaps);
    }

    StoreRecord with(@Nullable Mark other) {
        return new StoreRecord(address, sealedPassword, other, copied, gaps);
    }

    StoreRecord with(Gap gap) {
        List<Gap> more = new ArrayList<>(gaps.subList(gaps.size() < MAX_GAPS ? 0 : 1, gaps.size()));
        more.add(gap);
        return new StoreRecord(address, sealedPassword, mark, copied, List.copyOf(more));
    }

    static StoreRecord load(StateStore state) throws IOException {
        Optional<byte[]> stored = state.get(KEY);
        if (stored.isEmpty()) {
            return FIRST;
        }
        BinaryReader in = new BinaryReader(stored.get()).expectVersion(VERSION, "place of history");
        PostgresSettings.Address address = readAddress(in);
        String password = in.text();
        Mark mark = readMark(in);
        long copied = in.signedVarint();
        List<Gap> gaps = new ArrayList<>();
        while (in.remaining() > 0) {
            gaps.add(new Gap(in.int64(), in.int64()));
        }
        return new StoreRecord(address, password, mark, copied, List.copyOf(gaps));
    }

    Changes addTo(Changes changes) {
        BinaryWriter out = new BinaryWriter().u8(VERSION);
        write(address, out);
        write(mark, out.text(sealedPassword));
        out.signedVarint(copied);
        gaps.forEach(gap -> out.int64(gap.fromMicros).int64(gap.toMicros));
        return changes.put(KEY, out.toBytes());
    }

    static void write(PostgresSettings.@Nullable Address address, BinaryWriter out) {
        out.flag(address != null);
        if (address != null) {
            out.text(address.host()).varint(address.port()).text(address.database());
            out.text(address.sslMode().name()).text(address.username());
        }
    }

    static PostgresSettings.@Nullable Address readAddress(BinaryReader in) {
        return in.flag()
                ? new PostgresSettings.Address(
                        in.text(), in.smallVarint(), in.text(), PostgresSettings.SslMode.valueOf(in.text()), in.text())
                : null;
    }

    static void write(@Nullable Mark mark, BinaryWriter out) {
        out.flag(mark != null);
        if (mark != null) {
            out.int64(mark.store().getMostSignificantBits()).int64(mark.store().getLeastSignificantBits());
            out.varint(mark.commits()).varint(mark.sealedThrough()).int64(mark.writtenMicros());
        }
    }

    static @Nullable Mark readMark(BinaryReader in) {
        return in.flag() ? new Mark(new UUID(in.int64(), in.int64()), in.varint(), in.varint(), in.int64()) : null;
    }
}
