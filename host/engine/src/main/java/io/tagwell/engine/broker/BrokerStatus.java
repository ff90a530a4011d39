package io.tagwell.engine.broker;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The broker at one moment.
 *
 * @param summary one sentence that goes with the verdict
 * @param warning why the broker does not run as its settings say
 */
public record BrokerStatus(
        Verdict verdict,
        String summary,
        @Nullable String warning,
        List<Listener> listeners,
        @Nullable Instant certificateExpires,
        Load load) {

    /** Whether the broker does its job. */
    public enum Verdict {
        OFF("Off"),
        DOWN("Down"),
        NOT_ENCRYPTED("Running, not encrypted"),
        HEALTHY("Healthy");

        private final String label;

        Verdict(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /**
     * A port that is open.
     *
     * @param scheme {@code mqtt}, {@code mqtts}, {@code ws} or {@code wss}
     * @param publicPort the one that devices dial
     */
    public record Listener(String scheme, String host, int port, int publicPort, boolean encrypted) {}

    /** What the broker holds now, and what it has counted since the start. */
    public record Load(
            int clients,
            int maxClients,
            int sessionsAway,
            int retainedMessages,
            long retainedBytes,
            Map<BrokerCounter, Long> counters) {}
}
