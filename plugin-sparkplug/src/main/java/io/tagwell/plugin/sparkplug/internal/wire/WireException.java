package io.tagwell.plugin.sparkplug.internal.wire;

/** Bytes that are not Sparkplug B, or a value that its data type cannot hold. The message is for the operator. */
public final class WireException extends Exception {
    private static final long serialVersionUID = 1;

    public WireException(String message) {
        super(message, null, false, false);
    }
}
