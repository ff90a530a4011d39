package io.tagwell.engine.payload;

import com.fasterxml.jackson.core.JsonParser;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.math.BigInteger;

/** The parser's current number as a value. One that no number type can hold stays as it was written, as JSON. */
final class JsonNumbers {
    private static final int ALWAYS_A_LONG = 18;
    private static final int LONGEST_INTEGER = 20;

    private JsonNumbers() {}

    static Value integer(JsonParser parser) throws IOException {
        int length = parser.getTextLength();
        if (length <= ALWAYS_A_LONG) {
            return Value.of(parser.getLongValue());
        }
        if (length <= LONGEST_INTEGER) {
            BigInteger number = parser.getBigIntegerValue();
            if (number.bitLength() < Long.SIZE) {
                return Value.of(number.longValue());
            }
            if (number.bitLength() == Long.SIZE && number.signum() > 0) {
                return Value.ofUnsigned(number.longValue());
            }
        }
        return Value.ofJson(parser.getText());
    }

    static Value decimal(JsonParser parser) throws IOException {
        double number = parser.getDoubleValue();
        boolean outOfRange = Double.isInfinite(number) || (number == 0 && !isZero(parser));
        return outOfRange ? Value.ofJson(parser.getText()) : Value.of(number);
    }

    private static boolean isZero(JsonParser parser) throws IOException {
        char[] chars = parser.getTextCharacters();
        int end = parser.getTextOffset() + parser.getTextLength();
        for (int at = parser.getTextOffset(); at < end && chars[at] != 'e' && chars[at] != 'E'; at++) {
            if (chars[at] >= '1' && chars[at] <= '9') {
                return false;
            }
        }
        return true;
    }
}
