package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import java.util.Arrays;
import java.util.Locale;

/** What a user or an API token may do. Each role includes those before it. */
public enum Role {
    VIEWER,
    ENGINEER,
    ADMINISTRATOR;

    /** @throws ConfigException.Invalid if there is no such role */
    public static Role parse(String text) {
        return Arrays.stream(values())
                .filter(role -> role.name().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new ConfigException.Invalid("role", "Give administrator, engineer or viewer"));
    }

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
