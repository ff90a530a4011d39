package io.tagwell.plugin.kafka.internal;

/** What is behind the Kafka protocol: how hard it may be pushed, and what its refusals mean. */
enum Service {
    KAFKA(
            8,
            "The topic %s does not exist. Create it, and the waiting rows follow.",
            "The cluster does not let this user write to the topic %s. Grant it Write.",
            "The cluster's policy refuses the write",
            "A broker is down or overloaded, or advertises an address that cannot be reached from here."),
    /** One throughput unit takes 1,000 events a second, and all that is in flight must land within the timeout. */
    EVENT_HUBS(
            3,
            "The event hub %s does not exist. Create it, and the waiting rows follow.",
            "Event Hubs refuses access to %s. The Basic tier has no Kafka endpoint, so the namespace must be Standard"
                    + " or above. If it is, look for a typo in the connection string. Its policy needs Send, and an"
                    + " application the role Azure Event Hubs Data Sender.",
            "Event Hubs is throttling this namespace. Add throughput units if it lasts",
            "Event Hubs is out of reach, or is throttling this namespace, which it does by holding its answers back.");

    private final int batchesInFlight;
    private final String missing;
    private final String denied;
    private final String policy;
    private final String silent;

    Service(int batchesInFlight, String missing, String denied, String policy, String silent) {
        this.batchesInFlight = batchesInFlight;
        this.missing = missing;
        this.denied = denied;
        this.policy = policy;
        this.silent = silent;
    }

    int batchesInFlight() {
        return batchesInFlight;
    }

    String missing(String topic) {
        return missing.formatted(topic);
    }

    String denied(String topic) {
        return denied.formatted(topic);
    }

    String policy() {
        return policy;
    }

    String silent() {
        return silent;
    }
}
