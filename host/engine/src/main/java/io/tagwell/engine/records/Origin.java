package io.tagwell.engine.records;

import java.util.Locale;

/**
 * Who handed a message to the hub.
 *
 * @param id the source's or plugin instance's id, or the MQTT client ID; empty for REST
 */
public record Origin(Kind kind, String id) {
    public static final Origin REST = new Origin(Kind.REST, "");

    /** Stored by ordinal: add at the end only. */
    public enum Kind {
        REST,
        SOURCE,
        /** A plugin that published to the built-in broker. It reaches subscribers only, so it cannot loop. */
        PLUGIN,
        /** A client of the built-in broker. */
        DEVICE,
        /** The built-in broker itself, telling a device of a refusal. It reaches subscribers only. */
        BROKER
    }

    /** Whether its messages are plant data, which is decoded and delivered. */
    public boolean bringsData() {
        return kind != Kind.PLUGIN && kind != Kind.BROKER;
    }

    @Override
    public String toString() {
        String kindName = kind.name().toLowerCase(Locale.ROOT);
        return id.isEmpty() ? kindName : kindName + ":" + id;
    }
}
