package io.tagwell.api.destination;

/** What a subscription selects. All but {@link #TOPIC} select from the model. */
public enum Mode {
    /** Every field of each topic that matches a filter. */
    TOPIC,
    /** A type's properties, for each instance of it or of its subtypes. */
    TYPE,
    /** One property of those instances. */
    TYPE_PROPERTY,
    /** Every property of one instance. */
    INSTANCE,
    /** One property of one instance. */
    INSTANCE_PROPERTY,
    /** No values, but a type's description. */
    TYPE_DESCRIPTION
}
