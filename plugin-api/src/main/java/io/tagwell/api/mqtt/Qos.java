package io.tagwell.api.mqtt;

import io.tagwell.api.settings.Spelled;
import java.util.List;

/** MQTT's quality of service. */
public enum Qos implements Spelled {
    AT_MOST_ONCE("AtMostOnce"),
    AT_LEAST_ONCE("AtLeastOnce"),
    EXACTLY_ONCE("ExactlyOnce");

    private static final Qos[] BY_LEVEL = values();

    private final String label;

    Qos(String label) {
        this.label = label;
    }

    public static Qos of(int level) {
        if (level < 0 || level >= BY_LEVEL.length) {
            throw new IllegalArgumentException("A QoS is 0, 1 or 2, not " + level);
        }
        return BY_LEVEL[level];
    }

    /** 0, 1 or 2. */
    public int level() {
        return ordinal();
    }

    @Override
    public List<String> spellings() {
        return List.of(label, Integer.toString(level()));
    }
}
