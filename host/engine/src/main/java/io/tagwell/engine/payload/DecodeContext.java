package io.tagwell.engine.payload;

/** What decoding one message needs to know, and where it reports. */
public interface DecodeContext {
    /** Whether this field of the message's topic has ever held a number. Asked only of time keys that hold one. */
    boolean hasHeldNumber(String field);

    /** Something the operator should know, though the message is taken. The text names the setting that would help. */
    void notice(String message);
}
