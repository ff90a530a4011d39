package io.tagwell.broker.packet;

/** A packet that answers a PUBLISH, or the step before it. */
public enum Step {
    PUBACK,
    PUBREC,
    PUBREL,
    PUBCOMP
}
