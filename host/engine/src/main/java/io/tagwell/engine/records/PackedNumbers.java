package io.tagwell.engine.records;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.nio.charset.StandardCharsets;

/**
 * Writes the doubles of one record in few bytes, and exactly: as a pointer to the same number in the record's payload,
 * or else as decimal digits, which compress far better than the bits of a double. One pass, writing or reading.
 */
final class PackedNumbers {
    private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    private static final double MAX_DIGITS = 1e14;
    private static final int BITS = POWERS_OF_TEN.length;
    private static final int QUOTED = BITS + 1;

    /** How many of the payload's numbers a search looks at, and how many searches in a row may fail. */
    private static final int LOOK_AHEAD = 16;

    private static final int MAX_LITERAL_BYTES = 40;

    private final byte[] payload;
    private int start;
    private int end;
    private int misses;

    PackedNumbers(byte[] payload) {
        this.payload = payload;
    }

    void write(double value, BinaryWriter out) {
        int from = end;
        for (int skipped = 0; misses < LOOK_AHEAD && skipped < LOOK_AHEAD && nextLiteral(); skipped++) {
            if (!Double.isNaN(value) && isSame(literal(), value)) {
                out.u8(QUOTED + skipped);
                misses = 0;
                return;
            }
        }
        end = from;
        misses++;
        for (int scale = 0; scale < POWERS_OF_TEN.length; scale++) {
            long digits = Math.round(value * POWERS_OF_TEN[scale]);
            if (Math.abs((double) digits) < MAX_DIGITS && isSame(digits / POWERS_OF_TEN[scale], value)) {
                out.u8(scale).signedVarint(digits);
                return;
            }
        }
        out.u8(BITS).int64(Double.doubleToRawLongBits(value));
    }

    double read(BinaryReader in) {
        int form = in.u8();
        if (form < QUOTED) {
            return form == BITS ? Double.longBitsToDouble(in.int64()) : in.signedVarint() / POWERS_OF_TEN[form];
        }
        for (int left = form - QUOTED; left >= 0; left--) {
            if (!nextLiteral()) {
                throw new IllegalStateException("A stored sample points past the end of its payload");
            }
        }
        return literal();
    }

    private static boolean isSame(double one, double other) {
        return Double.doubleToRawLongBits(one) == Double.doubleToRawLongBits(other);
    }

    /** Moves to the next match of {@code -?\d+(\.\d+)?([eE][-+]?\d+)?}. */
    private boolean nextLiteral() {
        int at = end;
        while (at < payload.length && !isDigit(at)) {
            at++;
        }
        start = at > end && is(at - 1, '-') ? at - 1 : at;
        end = pastDigits(at);
        if (is(end, '.') && isDigit(end + 1)) {
            end = pastDigits(end + 1);
        }
        int exponent = is(end + 1, '-') || is(end + 1, '+') ? end + 2 : end + 1;
        if ((is(end, 'e') || is(end, 'E')) && isDigit(exponent)) {
            end = pastDigits(exponent);
        }
        return at < payload.length;
    }

    private double literal() {
        return end - start > MAX_LITERAL_BYTES
                ? Double.NaN
                : Double.parseDouble(new String(payload, start, end - start, StandardCharsets.US_ASCII));
    }

    private int pastDigits(int from) {
        int at = from;
        while (isDigit(at)) {
            at++;
        }
        return at;
    }

    private boolean isDigit(int at) {
        return at < payload.length && payload[at] >= '0' && payload[at] <= '9';
    }

    private boolean is(int at, char expected) {
        return at < payload.length && payload[at] == expected;
    }
}
