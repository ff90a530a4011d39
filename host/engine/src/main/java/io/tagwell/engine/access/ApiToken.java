package io.tagwell.engine.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a script's bearer token stands for. It never changes, and lasts until it is deleted. */
public record ApiToken(
        String id, String name, Role role, @Nullable String workspace, Instant created) {}
