package io.tagwell.plugin.sql.internal;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;

/** A statement's values as one JSON parameter, for databases that take no arrays. A null is left out. */
final class JsonInput {
    private final StringBuilder json = new StringBuilder("[");
    private final DateTimeFormatter times;
    private final int wholeDigits;
    private final int fractionDigits;

    /** The digits are those of the database's widest decimal, which would round a longer number in silence. */
    JsonInput(DateTimeFormatter times, int wholeDigits, int fractionDigits) {
        this.times = times;
        this.wholeDigits = wholeDigits;
        this.fractionDigits = fractionDigits;
    }

    String write(Input input) throws RefusedException {
        for (int line = 0; line < input.size(); line++) {
            json.append(line == 0 ? "{" : ",{");
            String separator = "\"";
            for (int column = 0; column < input.vectors().size(); column++) {
                Input.Vector vector = input.vectors().get(column);
                Object value = vector.values()[line];
                if (value != null) {
                    json.append(separator).append(Input.column(column)).append("\":");
                    append(value, vector.name());
                    separator = ",\"";
                }
            }
            json.append('}');
        }
        return json.append(']').toString();
    }

    private void append(Object value, String column) throws RefusedException {
        if (value instanceof String text) {
            appendText(text);
        } else if (value instanceof Boolean flag) {
            json.append(flag ? 1 : 0);
        } else if (value instanceof byte[] bytes) {
            appendText(Base64.getEncoder().encodeToString(bytes));
        } else if (value instanceof Instant instant) {
            LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            demand(time.getYear() >= 1 && time.getYear() <= 9999, value, column);
            appendText(times.format(time));
        } else if (value instanceof BigDecimal decimal) {
            BigDecimal bare = decimal.stripTrailingZeros();
            demand(bare.scale() <= fractionDigits && bare.precision() - bare.scale() <= wholeDigits, value, column);
            appendText(bare.toPlainString());
        } else {
            demand(Double.isFinite(((Number) value).doubleValue()), value, column);
            json.append(value);
        }
    }

    private static void demand(boolean fits, Object value, String column) throws RefusedException {
        if (!fits) {
            throw new RefusedException("This database cannot hold " + value + ", the value of " + column);
        }
    }

    private void appendText(String text) {
        json.append('"');
        for (int at = 0; at < text.length(); at++) {
            char each = text.charAt(at);
            if (each < ' ') {
                json.append("\\u").append(HexFormat.of().toHexDigits(each));
            } else {
                json.append(each == '"' || each == '\\' ? "\\" : "").append(each);
            }
        }
        json.append('"');
    }
}
