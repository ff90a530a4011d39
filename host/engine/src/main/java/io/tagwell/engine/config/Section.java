package io.tagwell.engine.config;

/** The three maps of {@code bridge.config}. */
enum Section {
    BROKERS("brokers", "broker definition"),
    SOURCES("sources", "source"),
    DESTINATIONS("bridges", "destination");

    final String key;
    final String noun;

    Section(String key, String noun) {
        this.key = key;
        this.noun = noun;
    }
}
