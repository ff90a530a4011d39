package io.tagwell.engine.access;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who has signed in, with the rights of that moment. Immutable: see {@link Access#refresh}. */
public final class Principal implements SignIn {
    /** The identity that all clients without credentials share. */
    public static final String ANONYMOUS = "anonymous";

    private final String identity;
    private final String name;
    private final @Nullable String workspace;
    private final long generation;
    private final Grant publish;
    private final Grant subscribe;

    Principal(
            String identity,
            String name,
            @Nullable String workspace,
            long generation,
            List<TopicFilter> publish,
            List<TopicFilter> subscribe) {
        this.identity = identity;
        this.name = name;
        this.workspace = workspace;
        this.generation = generation;
        this.publish = new Grant(publish);
        this.subscribe = new Grant(subscribe);
    }

    /** What to save with a session. It outlives rotations and restarts; a client made again under its id gets another. */
    public String identity() {
        return identity;
    }

    /** What to show: the API client's id, which is the MQTT user name, or {@code anonymous}. */
    public String name() {
        return name;
    }

    public @Nullable String workspace() {
        return workspace;
    }

    /** @param clientId the MQTT client ID, or empty where there is none */
    public Rights rights(String clientId) {
        return new Rights(
                clientId,
                workspace,
                publish.filtersFor(clientId),
                subscribe.filtersFor(clientId),
                subscribe.ofErrors());
    }

    long generation() {
        return generation;
    }
}
