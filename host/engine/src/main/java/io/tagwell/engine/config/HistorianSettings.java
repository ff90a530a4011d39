package io.tagwell.engine.config;

import io.tagwell.store.history.postgres.PostgresSettings;
import java.util.Optional;

/**
 * What is to keep history.
 *
 * @param database as the settings have it, whatever the type
 * @param sound false if a fault in the file leaves these in doubt. They must then move no history and no password.
 */
public record HistorianSettings(Type type, String path, PostgresSettings database, boolean sound) {
    /** The values of {@code Historian:Type}. */
    public enum Type {
        EMBEDDED("Embedded"),
        TIMESCALE_DB("TimescaleDB");

        private final String label;

        Type(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /** Empty for the embedded store. */
    public Optional<PostgresSettings> wanted() {
        return type == Type.EMBEDDED ? Optional.empty() : Optional.of(database);
    }
}
