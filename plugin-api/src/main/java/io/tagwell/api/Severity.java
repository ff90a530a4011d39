package io.tagwell.api;

/** How much an event matters to the operator. */
public enum Severity {
    INFO,
    WARNING,
    ERROR
}
