package io.tagwell.broker.session;

/** The memory that all clients together may take for one purpose, by estimate. Only the loop uses it. */
final class MemoryPool {
    private final String purpose;
    private final long limit;
    private long used;

    MemoryPool(String purpose, long limit) {
        this.purpose = purpose;
        this.limit = limit;
    }

    boolean hasRoomFor(long bytes) {
        return used + bytes <= limit;
    }

    boolean isHalfFree() {
        return used <= limit / 2;
    }

    /** Counts more, or less. What is already promised counts even past the limit. */
    void add(long bytes) {
        used += bytes;
    }

    /** Why there is no room, for the client and the operator. */
    String shortage() {
        return "The " + purpose + " of all clients have used up their " + (limit >> 10) + " KiB of the hub's heap";
    }

    Share share() {
        return new Share();
    }

    /** What one holder has counted, so that it can give all of it back. */
    final class Share {
        private long held;

        void add(long bytes) {
            held += bytes;
            used += bytes;
        }

        void release() {
            add(-held);
        }
    }
}
