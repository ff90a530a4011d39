package io.tagwell.http;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A server's answer.
 *
 * @param body its start
 */
public record Reply(
        int status,
        String body,
        @Nullable String retryAfter,
        @Nullable String location) {
    private static final int QUOTED_CHARS = 300;
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** The same request may work later. */
    public boolean isPassing() {
        return status == 408 || status == 425 || status == 429 || (status >= 500 && status != 501 && status != 505);
    }

    /** It speaks of what was sent, and not of who sent it or where to. */
    public boolean blamesBody() {
        return status == 400 || status == 413 || status == 422;
    }

    /** How long the server asks us to stay away. */
    public Duration requestedWait() {
        String asked = Objects.toString(retryAfter, "0").strip();
        Duration wait;
        try {
            wait = asked.matches("\\d{1,15}")
                    ? Duration.ofSeconds(Long.parseLong(asked))
                    : Duration.between(Instant.now(), ZonedDateTime.parse(asked, DateTimeFormatter.RFC_1123_DATE_TIME));
        } catch (DateTimeParseException unreadable) {
            return Duration.ZERO;
        }
        return wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait;
    }

    public String describe(Url url) {
        if (status / 100 == 3 && location != null) {
            return url + " answered " + status + ", pointing to " + location.split("\\?", 2)[0]
                    + ". Redirects are not followed: change the address.";
        }
        String text = body.replaceAll("\\s+", " ").strip();
        return url + " answered " + status
                + (text.isEmpty() ? "" : ": " + text.substring(0, Math.min(text.length(), QUOTED_CHARS)));
    }
}
