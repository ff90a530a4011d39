package io.tagwell.engine.broker;

import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The built-in broker, as operators see it. Thread-safe; a call waits briefly for the broker's thread. */
public interface BrokerControl {
    /** Some rows in order of client ID, and how many match in all. */
    record Page<T>(List<T> rows, int total) {}

    /**
     * Which rows are wanted.
     *
     * @param search part of a client ID, or of an API client's id, in any letter case
     * @param after the last client ID of the page before, or empty
     */
    record Query(String search, String after, int limit) {}

    /** Whom a connection or a session belongs to: an API client's id, or {@code anonymous}. */
    record Owner(String apiClient, @Nullable String workspace) {}

    /**
     * A connected client.
     *
     * @param sessionExpiry zero for a clean session
     * @param waiting messages that it has not acknowledged, sent or not
     */
    record Client(
            String clientId,
            Owner owner,
            String address,
            String protocol,
            Instant connected,
            Duration sessionExpiry,
            List<String> subscriptions,
            long waiting) {}

    /**
     * A saved session whose device is not connected.
     *
     * @param missed messages that it has given up for want of disk space
     */
    record SessionAway(
            String clientId,
            Owner owner,
            Instant since,
            Instant expires,
            List<String> subscriptions,
            long waiting,
            long missed) {}

    BrokerStatus status() throws IOException;

    /** The ports that these settings would newly ask for and not get. It disturbs no listener. */
    List<Problem> obstacles(HubSettings settings);

    Page<Client> clients(Query query) throws IOException;

    Page<SessionAway> sessionsAway(Query query) throws IOException;

    /** The topic's retained message, counting all that was published before this call. */
    Optional<Message> retained(String topic) throws IOException;

    /** Closes a client's connection, and leaves its saved session. False if it is not connected. */
    boolean disconnect(String clientId) throws IOException;

    /** Ends a session with all that waits for it, and closes its connection. False if there is none. */
    boolean discard(String clientId) throws IOException;
}
