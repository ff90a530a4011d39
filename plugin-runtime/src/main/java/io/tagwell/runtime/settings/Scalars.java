package io.tagwell.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.runtime.template.TokenTemplate;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads one value, which may have come as text, a number or a flag, as its setting's type. */
final class Scalars {
    /** Not 1.000 or 1,000, which mean different numbers in different countries. */
    private static final Pattern WHOLE_TEXT = Pattern.compile("[+-]?\\d{1,40}(\\.0)?");

    private static final int LONGEST_QUOTED = 60;

    private Scalars() {}

    /** @throws IllegalArgumentException with a message for the operator, which may quote the value */
    static Object read(Setting<?> setting, JsonNode node) {
        Shape shape = setting.shape();
        if (node.isContainerNode()) {
            throw new IllegalArgumentException("Expected " + expected(shape) + ", not " + kind(node));
        }
        String text = node.asText();
        if (shape instanceof Shape.Flag) {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on", "1" -> true;
                case "false", "no", "off", "0" -> false;
                default -> throw mismatch(shape, text);
            };
        } else if (shape instanceof Shape.WholeNumber range) {
            long number = wholeNumber(range, node);
            return range.wide() ? (Object) number : (Object) (int) number;
        } else if (shape instanceof Shape.TimeSpan range) {
            Duration duration = Durations.parse(text);
            if (duration.compareTo(range.min()) < 0 || duration.compareTo(range.max()) > 0) {
                throw mismatch(shape, text);
            }
            return duration;
        } else if (shape instanceof Shape.Choice choice) {
            return choice.options().stream()
                    .filter(option -> Names.means(text.strip(), option))
                    .findFirst()
                    .orElseThrow(() -> mismatch(shape, text));
        } else if (shape instanceof Shape.Tokens tokens) {
            return TokenTemplate.parse(text, tokens);
        }
        // A pasted address often brings a space along. In other text a space may be meant.
        return setting.is(Setting.Trait.ADDRESS) && !setting.is(Setting.Trait.SECRET) ? text.strip() : text;
    }

    static String expected(Shape shape) {
        if (shape instanceof Shape.Flag) {
            return "true or false";
        } else if (shape instanceof Shape.WholeNumber range) {
            return "a whole number from " + range.min() + " to " + range.max();
        } else if (shape instanceof Shape.TimeSpan range) {
            return "a duration from " + Durations.format(range.min()) + " to " + Durations.format(range.max());
        } else if (shape instanceof Shape.Choice choice) {
            return choice.options().stream().map(Names::of).collect(Collectors.joining(", ", "one of ", ""));
        }
        return "text";
    }

    static String kind(JsonNode node) {
        if (node.isContainerNode()) {
            return node.isArray() ? "a list" : "an object";
        }
        return "a single value";
    }

    private static long wholeNumber(Shape.WholeNumber range, JsonNode node) {
        String text = node.asText().strip();
        boolean finite = node.isNumber() && Double.isFinite(node.doubleValue());
        if (!finite && !WHOLE_TEXT.matcher(text).matches()) {
            throw mismatch(range, text);
        }
        BigDecimal number = new BigDecimal(text);
        if (number.compareTo(BigDecimal.valueOf(range.min())) < 0
                || number.compareTo(BigDecimal.valueOf(range.max())) > 0
                || number.stripTrailingZeros().scale() > 0) {
            throw mismatch(range, text);
        }
        return number.longValue();
    }

    private static IllegalArgumentException mismatch(Shape shape, String text) {
        String quoted = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
        return new IllegalArgumentException("Expected " + expected(shape) + ", not '" + quoted + "'");
    }
}
