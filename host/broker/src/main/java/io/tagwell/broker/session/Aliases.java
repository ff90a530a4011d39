package io.tagwell.broker.session;

import io.tagwell.broker.packet.ClientPacket;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's topic aliases, in both directions, within the memory that all connections share for them. */
final class Aliases {
    private static final int MAX_OUTGOING = 256;
    private static final int OVERHEAD_BYTES = 100;

    private final MemoryPool pool;
    private final MemoryPool.Share memory;
    private final int maxOutgoing;
    private final Map<Integer, String> incoming = new HashMap<>(0);
    private final Map<String, Integer> outgoing = new HashMap<>(0);
    private int maxIncoming;

    Aliases(MemoryPool pool, ClientPacket.Wishes wishes) {
        this.pool = pool;
        memory = pool.share();
        maxOutgoing = Math.min(MAX_OUTGOING, wishes.topicAliasMaximum());
    }

    private static long bytesOf(@Nullable String topic) {
        return topic == null ? 0 : OVERHEAD_BYTES + 2L * topic.length();
    }

    /**
     * Gives the Topic Alias Maximum for the CONNACK. Half of the memory is left to those that have been offered some,
     * since an alias can be refused only by closing its connection. A client that is closed so comes back to none.
     */
    int offer(int limit) {
        maxIncoming = pool.isHalfFree() ? limit : 0;
        return maxIncoming;
    }

    int maxIncoming() {
        return maxIncoming;
    }

    /** False if there is no room for it. */
    boolean define(int alias, String topic) {
        long more = bytesOf(topic) - bytesOf(incoming.get(alias));
        if (more > 0 && !pool.hasRoomFor(more)) {
            return false;
        }
        incoming.put(alias, topic);
        memory.add(more);
        return true;
    }

    @Nullable
    String topicOf(int alias) {
        return incoming.get(alias);
    }

    /** The alias under which the client knows a topic, or null. */
    @Nullable
    Integer known(String topic) {
        return outgoing.isEmpty() ? null : outgoing.get(topic);
    }

    /** The alias for the next new topic that the client is sent, or 0 for none. */
    int next() {
        return outgoing.size() < maxOutgoing && pool.isHalfFree() ? outgoing.size() + 1 : 0;
    }

    void sent(String topic, int alias) {
        outgoing.put(topic, alias);
        memory.add(bytesOf(topic));
    }

    /** The connection has ended. */
    void close() {
        incoming.clear();
        outgoing.clear();
        memory.release();
    }
}
