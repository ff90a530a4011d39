package io.tagwell.engine.csv;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.engine.csv.CsvOptions.DecimalMark;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cells of one series. All are looked at before the first is read, since together they say how to read each. */
final class SeriesCells {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    final CsvFile.SeriesName name;
    final int index;
    private long numbers;
    private long texts;
    private @Nullable Example withPoint;
    private @Nullable Example withComma;
    private @Nullable Example ambiguous;
    private boolean ambiguousComma;
    private @Nullable Example textWithDigits;
    private DecimalMark mark = DecimalMark.POINT;

    SeriesCells(CsvFile.SeriesName name, int index) {
        this.name = name;
        this.index = index;
    }

    /**
     * @param hasQuality whether the file gives the sample's quality, and so vouches for the cell
     * @return whether the cell is a number
     */
    boolean look(long line, String cell, boolean hasQuality) throws BadFileException {
        Numbers.Shape shape = Numbers.shape(cell);
        numbers += shape == Numbers.Shape.NO_NUMBER ? 0 : 1;
        switch (shape) {
            case NO_NUMBER -> lookAtText(line, cell, hasQuality);
            case DECIMAL_POINT -> withPoint = first(withPoint, line, cell);
            case DECIMAL_COMMA -> withComma = first(withComma, line, cell);
            case AMBIGUOUS -> {
                ambiguous = first(ambiguous, line, cell);
                ambiguousComma |= cell.indexOf(',') >= 0;
            }
            case PLAIN -> {}
        }
        return shape != Numbers.Shape.NO_NUMBER;
    }

    private void lookAtText(long line, String cell, boolean hasQuality) throws BadFileException {
        if (cell.isEmpty() || CellText.isMissing(cell) || CellText.read(cell).type() != ValueType.TEXT) {
            return;
        }
        if (Numbers.isOddNegative(cell)) {
            throw Example.of(line, cell)
                    .fault("may be a negative number. Put its minus sign first, or an apostrophe to keep it as text.");
        }
        texts++;
        if (textWithDigits == null
                && !hasQuality
                && !CellText.isGuarded(cell)
                && !Numbers.isCode(cell)
                && cell.chars().anyMatch(Character::isDigit)) {
            textWithDigits = Example.of(line, cell);
        }
    }

    private static Example first(@Nullable Example earlier, long line, String cell) {
        return earlier != null ? earlier : Example.of(line, cell);
    }

    boolean shows(DecimalMark candidate) {
        return (candidate == DecimalMark.POINT ? withPoint : withComma) != null;
    }

    boolean hasTextAmongNumbers() {
        return numbers > 0 && texts > 0;
    }

    /**
     * Decides how its numbers are written.
     *
     * @param stated by the user
     * @param elsewhere the one mark that the file's numbers show, if there is one
     */
    void settle(@Nullable DecimalMark stated, @Nullable DecimalMark elsewhere, char separator) throws BadFileException {
        if (textWithDigits != null && numbers >= texts) {
            throw textWithDigits.fault("is not a number, as the other values of " + BadFileException.quote(name.field())
                    + " are. Correct it, or put an apostrophe before it to keep it as text.");
        }
        if (withPoint != null && withComma != null) {
            throw withComma.fault("has a decimal comma, and " + withPoint + " has a decimal point.");
        }
        Example contrary = stated == DecimalMark.POINT ? withComma : stated == DecimalMark.COMMA ? withPoint : null;
        if (contrary != null) {
            throw contrary.fault("does not have the mark that --decimal gives.");
        }
        DecimalMark known = stated != null
                ? stated
                : withPoint != null ? DecimalMark.POINT : withComma != null ? DecimalMark.COMMA : elsewhere;
        if (known != null) {
            mark = known;
        } else if (ambiguous != null && (separator != ',' || ambiguousComma)) {
            throw ambiguous.fault("may have decimals or thousands. Give --decimal point or --decimal comma.");
        }
    }

    /** Null stands for a number that is missing. */
    Value read(String cell, boolean hasQuality) {
        if (cell.isEmpty()) {
            return Value.NULL;
        }
        if (Numbers.shape(cell) != Numbers.Shape.NO_NUMBER) {
            return Numbers.read(cell, mark);
        }
        if (hasQuality && NOT_FINITE.contains(cell)) {
            return Value.of(Double.parseDouble(cell));
        }
        return (numbers > 0 || texts == 0) && CellText.isMissing(cell) ? Value.NULL : CellText.read(cell);
    }
}
