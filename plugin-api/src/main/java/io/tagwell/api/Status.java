package io.tagwell.api;

/** What a source or destination is doing. */
public enum Status {
    RUNNING("Running"),
    CONNECTING("Connecting"),
    CONNECTION_FAULT("ConnectionFault"),
    CONFIGURATION_ERROR("ConfigurationError"),
    WAITING_FOR_PLUGIN("WaitingForPlugin"),
    WAITING_FOR_PRIMARY_HOST("WaitingForPrimaryHost"),
    STOPPED("Stopped");

    private final String label;

    Status(String label) {
        this.label = label;
    }

    /** The spelling that users see. */
    public String label() {
        return label;
    }
}
