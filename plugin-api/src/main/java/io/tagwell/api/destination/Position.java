package io.tagwell.api.destination;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A row's place in its lane. With the lane's id it names the row for good, so it serves for deduplication.
 *
 * @param epoch changes when the journal is restored or found damaged
 * @param index counts the rows that one message gave
 */
public record Position(long epoch, long sequence, int index) implements Comparable<Position> {
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern TEXT = Pattern.compile("[0-9a-f]{16}-[0-9a-f]{8}-[0-9a-f]{16}");

    /** Reads {@link #toString()}. Nothing for other text, such as an offset that another program left. */
    public static Optional<Position> parse(String text) {
        if (!TEXT.matcher(text).matches()) {
            return Optional.empty();
        }
        return Optional.of(new Position(
                HexFormat.fromHexDigitsToLong(text, 26, 42),
                HexFormat.fromHexDigitsToLong(text, 0, 16),
                HexFormat.fromHexDigits(text, 17, 25)));
    }

    @Override
    public int compareTo(Position other) {
        if (sequence != other.sequence) {
            return Long.compare(sequence, other.sequence);
        }
        return index != other.index ? Integer.compare(index, other.index) : Long.compareUnsigned(epoch, other.epoch);
    }

    /** 42 ASCII characters that sort as the rows of a lane do. */
    @Override
    public String toString() {
        return HEX.toHexDigits(sequence) + '-' + HEX.toHexDigits(index) + '-' + HEX.toHexDigits(epoch);
    }
}
