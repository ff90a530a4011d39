package io.tagwell.broker.session;

/** The bytes that all connections together have on their way to the disk. */
final class IntakeBudget {
    private static final long MAX_BYTES = 32 << 20;

    long waitingBytes;

    boolean isSpent() {
        return waitingBytes >= MAX_BYTES;
    }
}
