package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A request's parameters, of which one may come several times. */
final class Query {
    private final StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");

    /** Leaves it out if it is null. */
    Query with(String name, @Nullable String value) {
        if (value != null) {
            text.add(name + "=" + URLEncoder.encode(value, UTF_8));
        }
        return this;
    }

    /** As it follows a path. */
    @Override
    public String toString() {
        return text.toString();
    }
}
