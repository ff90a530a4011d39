package io.tagwell.engine.csv;

import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.CsvOptions.DecimalMark;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** Numbers as people write them: with either decimal mark, and with their thousands grouped or not. */
final class Numbers {
    private static final int MAX_CHARS = 80;
    private static final int GROUP_DIGITS = 3;
    private static final int LONG_DIGITS = 18;
    private static final Pattern WITH_POINT = notation("\\.", ",");
    private static final Pattern WITH_COMMA = notation(",", "\\.");

    /** Digits that are a name: a code with zeros before it, or a network address. */
    private static final Pattern CODE = Pattern.compile("0\\d+|\\d+(\\.\\d+){3}");

    private static final Pattern ODD_NEGATIVE = Pattern.compile("\\(\\d[\\d.,]*\\)|\\d[\\d.,]*-");

    /** What a cell shows of the file's notation. */
    enum Shape {
        NO_NUMBER,
        /** The same in both. */
        PLAIN,
        DECIMAL_POINT,
        DECIMAL_COMMA,
        /** As 1.234 or 1,234, which is another number in each. */
        AMBIGUOUS
    }

    private Numbers() {}

    private static Pattern notation(String mark, String group) {
        return Pattern.compile("[+-]?(?=" + mark + "?\\d)(\\d*|[1-9]\\d{0,2}([" + group + " '’\u00A0\u202F]\\d{3})+)("
                + mark + "\\d+)?([eE][+-]?\\d{1,3})?");
    }

    static Shape shape(String cell) {
        if (cell.isEmpty() || cell.length() > MAX_CHARS || Character.isLetter(cell.charAt(0))) {
            return Shape.NO_NUMBER;
        }
        int start = cell.charAt(0) == '-' ? 1 : 0;
        int mark = endOfDigits(cell, start);
        boolean usual = mark > start && (cell.charAt(start) != '0' || mark == start + 1);
        if (usual && mark == cell.length()) {
            return Shape.PLAIN;
        }
        int decimals = cell.length() - mark - 1;
        if (usual && decimals > 0 && endOfDigits(cell, mark + 1) == cell.length()) {
            boolean mayGroup = decimals == GROUP_DIGITS && mark - start <= GROUP_DIGITS && cell.charAt(start) != '0';
            if (cell.charAt(mark) == '.') {
                return mayGroup ? Shape.AMBIGUOUS : Shape.DECIMAL_POINT;
            } else if (cell.charAt(mark) == ',') {
                return mayGroup ? Shape.AMBIGUOUS : Shape.DECIMAL_COMMA;
            }
        }
        return unusualShape(cell.replace('−', '-'));
    }

    private static int endOfDigits(String cell, int from) {
        int end = from;
        while (end < cell.length() && cell.charAt(end) >= '0' && cell.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static Shape unusualShape(String cell) {
        boolean point = WITH_POINT.matcher(cell).matches();
        boolean comma = WITH_COMMA.matcher(cell).matches();
        if ((!point && !comma) || isCode(cell)) {
            return Shape.NO_NUMBER;
        }
        if (point && comma) {
            boolean marked = cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
            boolean hasExponent = cell.indexOf('e') >= 0 || cell.indexOf('E') >= 0;
            if (!marked || !hasExponent) {
                return marked ? Shape.AMBIGUOUS : Shape.PLAIN;
            }
            // No one groups the thousands before an exponent.
            point = cell.indexOf('.') >= 0;
        }
        return point ? Shape.DECIMAL_POINT : Shape.DECIMAL_COMMA;
    }

    static boolean isCode(String cell) {
        return CODE.matcher(cell).matches();
    }

    /** Whether it is a negative number as accountants write one, or else a footnote or a range. */
    static boolean isOddNegative(String cell) {
        return cell.length() <= MAX_CHARS && ODD_NEGATIVE.matcher(cell).matches();
    }

    /** Takes a cell that has a number's shape. One that no 64 bits can hold stays text. */
    static Value read(String cell, DecimalMark mark) {
        char decimal = mark == DecimalMark.POINT ? '.' : ',';
        StringBuilder plain = new StringBuilder(cell.length());
        boolean whole = true;
        for (int i = 0; i < cell.length(); i++) {
            char next = cell.charAt(i);
            if (next == decimal || next == 'e' || next == 'E') {
                whole = false;
                plain.append(next == decimal ? '.' : next);
            } else if (next == '-' || next == '−') {
                plain.append('-');
            } else if (next >= '0' && next <= '9') {
                plain.append(next);
            }
        }
        if (!whole) {
            double number = Double.parseDouble(plain.toString());
            return Double.isFinite(number) ? Value.of(number) : Value.of(cell);
        }
        if (plain.length() <= LONG_DIGITS) {
            return Value.of(Long.parseLong(plain, 0, plain.length(), 10));
        }
        BigInteger large = new BigInteger(plain.toString());
        if (large.bitLength() < Long.SIZE) {
            return Value.of(large.longValue());
        }
        return large.signum() > 0 && large.bitLength() == Long.SIZE
                ? Value.ofUnsigned(large.longValue())
                : Value.of(cell);
    }
}
