package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.function.Function;

/** A pipe, by its three names. */
record Pipe(String database, String schema, String name) {
    static Pipe of(Settings destination, Subscription subscription) {
        Function<Setting<String>, String> value = key -> fold(
                Keys.inherited(key, destination, subscription).orElseThrow().strip());
        return new Pipe(value.apply(Keys.DATABASE), value.apply(Keys.SCHEMA), value.apply(Keys.PIPE));
    }

    /** Snowflake ignores case here, so two spellings must not become two writers on one channel. */
    private static String fold(String name) {
        return name.startsWith("\"") ? name : name.toUpperCase(Locale.ROOT);
    }

    /** A table's default pipe, which exists only once a channel has been opened on it. */
    boolean isDefault() {
        return name.endsWith("-STREAMING") || name.endsWith("-STREAMING\"");
    }

    String path() {
        return "databases/" + segment(database) + "/schemas/" + segment(schema) + "/pipes/" + segment(name);
    }

    private static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return database + "." + schema + "." + name;
    }
}
