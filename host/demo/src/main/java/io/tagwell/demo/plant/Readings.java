package io.tagwell.demo.plant;

import java.util.LinkedHashMap;
import java.util.Map;

/** What one machine's instruments show at one moment, in order. A value is a Double, Long, Boolean or String. */
public final class Readings {
    private final Map<String, Object> byName = new LinkedHashMap<>();

    Readings measured(String name, double value, int decimals) {
        double scale = Math.pow(10, decimals);
        return with(name, Math.round(value * scale) / scale);
    }

    Readings whole(String name, long value) {
        return with(name, value);
    }

    Readings flag(String name, boolean value) {
        return with(name, value);
    }

    Readings text(String name, String value) {
        return with(name, value);
    }

    private Readings with(String name, Object value) {
        byName.put(name, value);
        return this;
    }

    public Map<String, Object> byName() {
        return byName;
    }
}
