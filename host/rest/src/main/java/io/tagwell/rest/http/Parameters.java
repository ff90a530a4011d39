package io.tagwell.rest.http;

import io.tagwell.api.mqtt.TopicFilter;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads parameters strictly. A resource method may take text, {@code int}, {@code long}, {@code boolean}, an enum, an
 * {@link Instant} or a {@link TopicFilter}.
 */
public final class Parameters implements ParamConverterProvider {
    private static final int LAST_YEAR = 9999;
    private static final Map<Class<?>, Function<String, ?>> READERS = Map.of(
            boolean.class,
            Parameters::flag,
            int.class,
            text -> (int) whole(text, Integer.MAX_VALUE),
            long.class,
            text -> whole(text, Long.MAX_VALUE),
            Long.class,
            text -> whole(text, Long.MAX_VALUE),
            Instant.class,
            Parameters::time,
            TopicFilter.class,
            Parameters::filter);

    /** The message completes "The parameter x ...". */
    static final class BadValueException extends RuntimeException {
        private static final long serialVersionUID = 1;

        BadValueException(String message) {
            super(message);
        }
    }

    private record Converter<T>(Function<String, ?> reader) implements ParamConverter<T> {
        @Override
        @SuppressWarnings("unchecked")
        public @Nullable T fromString(@Nullable String text) {
            return text == null ? null : (T) reader.apply(text);
        }

        @Override
        public String toString(T value) {
            return value.toString();
        }
    }

    public static void checkLimit(int limit, int max) {
        if (limit < 1 || limit > max) {
            throw ProblemException.badRequest(
                    String.format(Locale.ROOT, "The parameter limit must be from 1 to %,d.", max));
        }
    }

    @Override
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type generic, Annotation[] annotations) {
        Function<String, ?> reader = type.isEnum() ? text -> choice(type.getEnumConstants(), text) : READERS.get(type);
        return reader == null ? null : new Converter<>(reader);
    }

    private static Object choice(Object[] options, String text) {
        return Arrays.stream(options)
                .filter(option -> option.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new BadValueException(
                        "must be one of " + Arrays.toString(options).toLowerCase(Locale.ROOT)));
    }

    private static Object flag(String text) {
        return choice(new Boolean[] {true, false}, text);
    }

    private static long whole(String text, long max) {
        if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) > max) {
            throw new BadValueException("must be a whole number from 0 to " + max);
        }
        return Long.parseLong(text);
    }

    /** RFC 3339 allows a space for the T, and an offset's plus that was not encoded arrives as one. */
    static Instant time(String text) {
        String fault = "must be an RFC 3339 time with its offset, such as 2026-03-01T06:00:00Z";
        try {
            OffsetDateTime time =
                    OffsetDateTime.parse(text.replaceFirst("^(.{10}) ", "$1T").replace(' ', '+'));
            if (Math.abs(time.getYear()) > LAST_YEAR) {
                throw new BadValueException(fault);
            }
            return time.toInstant();
        } catch (DateTimeParseException e) {
            throw new BadValueException(fault);
        }
    }

    /** An offset's plus that was not encoded arrives as a space. */
    public static ZoneId zone(String parameter, String text) {
        String name = text.replace(' ', '+');
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw ProblemException.badRequest("The parameter " + parameter
                    + " must be a name such as Europe/Berlin, or an offset such as +02:00.");
        }
    }

    /** A level that is one space is a plus that was not encoded. */
    private static TopicFilter filter(String text) {
        try {
            return TopicFilter.parse(text.replaceAll("(?<![^/]) (?![^/])", "+"));
        } catch (IllegalArgumentException e) {
            throw new BadValueException("is not a topic filter: " + e.getMessage());
        }
    }
}
