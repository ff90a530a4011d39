package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.settings.Setting;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.ProblemList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record with the environment, its secrets and its broker definition filled in, and checked against its
 * declarations. Problems' paths start at the record.
 *
 * @param plugin null for a broker definition, and if no plugin offers the type
 * @param own as the file and the environment give it
 * @param json that, decrypted, over its broker definition
 * @param inheritedSecrets the keys of the secrets that came from the definition
 */
record Resolved(
        String id,
        @Nullable Plugin<?, ?> plugin,
        List<Setting<?>> declared,
        JsonNode own,
        JsonNode json,
        BoundSettings bound,
        Set<String> inheritedSecrets,
        ProblemList problems) {

    String name() {
        return bound.find(RecordKeys.NAME).orElse(id);
    }

    String type() {
        return plugin != null
                ? plugin.type()
                : bound.find(RecordKeys.TYPE).orElse("").strip();
    }

    boolean enabled() {
        return bound.get(RecordKeys.ENABLED);
    }

    JsonNode config() {
        return Trees.child(json, RecordKeys.CONFIG);
    }

    Map<String, Object> addresses() {
        return Fields.addresses(declared, bound, "");
    }

    /** Never the trees, which hold secrets. */
    @Override
    public String toString() {
        return id;
    }
}
