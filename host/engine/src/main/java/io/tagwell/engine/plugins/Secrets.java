package io.tagwell.engine.plugins;

import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.BoundSettings;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a record's secrets out of what its plugin says, since drivers like to quote their connection strings. */
public final class Secrets {
    public static final Secrets NONE = new Secrets(List.of());

    private static final int MAX_MESSAGE_CHARS = 2000;
    /** Hiding a shorter one would garble messages, and show where its letters are. */
    private static final int SHORTEST = 4;

    private final List<String> texts;

    private Secrets(List<String> texts) {
        this.texts = texts;
    }

    public static Secrets of(Stream<Settings> settings) {
        return new Secrets(settings.filter(BoundSettings.class::isInstance)
                .flatMap(bound -> ((BoundSettings) bound).secrets().stream())
                .filter(secret -> secret.length() >= SHORTEST)
                .toList());
    }

    public String hideIn(String message) {
        String hidden = BoundSettings.scrub(message, texts);
        return hidden.length() > MAX_MESSAGE_CHARS ? hidden.substring(0, MAX_MESSAGE_CHARS) + "…" : hidden;
    }
}
