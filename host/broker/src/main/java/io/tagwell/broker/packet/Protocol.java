package io.tagwell.broker.packet;

/** A version of MQTT. */
public enum Protocol {
    V3_1("3.1"),
    V3_1_1("3.1.1"),
    V5("5");

    private final String label;

    Protocol(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
