package io.tagwell.store.history.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows for one table, in the binary format of {@code COPY}. They go a batch at a time, so the session is free between. */
final class CopyIn {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final int BATCH_BYTES = 1 << 20;
    private static final int FIRST_BYTES = 4096;

    private final Session session;
    private final String table;
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BYTES).put(HEADER);

    CopyIn(Session session, String table) {
        this.session = session;
        this.table = table;
    }

    CopyIn row(int fields) throws SQLException {
        if (buffer.position() >= BATCH_BYTES) {
            send();
        }
        room(Short.BYTES).putShort((short) fields);
        return this;
    }

    CopyIn int2(int number) {
        field(Short.BYTES).putShort((short) number);
        return this;
    }

    CopyIn int4(int number) {
        field(Integer.BYTES).putInt(number);
        return this;
    }

    CopyIn int8(long number) {
        field(Long.BYTES).putLong(number);
        return this;
    }

    CopyIn time(long micros) {
        return int8(micros - Sql.EPOCH);
    }

    CopyIn float8(@Nullable Double number) {
        return number == null ? none() : int8(Double.doubleToRawLongBits(number));
    }

    CopyIn bytes(byte @Nullable [] content) {
        if (content == null) {
            return none();
        }
        field(content.length).put(content);
        return this;
    }

    CopyIn none() {
        room(Integer.BYTES).putInt(-1);
        return this;
    }

    private ByteBuffer field(int length) {
        return room(Integer.BYTES + length).putInt(length);
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), buffer.position() + bytes + FIRST_BYTES))
                    .put(buffer.flip());
        }
        return buffer;
    }

    void send() throws SQLException {
        if (buffer.position() == HEADER.length) {
            return;
        }
        room(Short.BYTES).putShort((short) -1);
        try {
            session.copies()
                    .copyIn(
                            "copy " + table + " from stdin (format binary)",
                            new ByteArrayInputStream(buffer.array(), 0, buffer.position()));
        } catch (IOException e) {
            throw new SQLException(e);
        }
        buffer.position(HEADER.length);
    }
}
