package io.tagwell.engine.access;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An API client, as an administrator sees it.
 *
 * @param id its MQTT user name and OAuth client id
 * @param publish filters, as they were given
 */
public record ApiClient(
        String id,
        String name,
        @Nullable String workspace,
        List<String> publish,
        List<String> subscribe,
        boolean enabled,
        Instant created) {}
