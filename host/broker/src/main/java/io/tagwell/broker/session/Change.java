package io.tagwell.broker.session;

import io.tagwell.broker.packet.ClientPacket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to a session, as the journal holds it. Each names the connection that made it by a token, so one that comes
 * after a later connection has begun does no harm. Times are milliseconds since 1970.
 */
sealed interface Change {
    String clientId();

    long token();

    /** A connection begins, in the session that was there or in a new one. */
    record Opened(
            String clientId,
            long token,
            long at,
            String owner,
            boolean cleanStart,
            long expirySeconds,
            ClientPacket.@Nullable LastWill will)
            implements Change {}

    /** The connection has ended. With no expiry, so has its session. */
    record Left(String clientId, long token, long at, long expirySeconds, boolean withWill) implements Change {}

    /** The session has expired or is discarded. */
    record Ended(String clientId, long token, long at) implements Change {}

    record Subscribed(String clientId, long token, List<Subscription> subscriptions) implements Change {}

    record Unsubscribed(String clientId, long token, List<String> filters) implements Change {}

    /** The client's PUBREL: its next message with this packet id is a new one. */
    record Released(String clientId, long token, int packetId) implements Change {}

    /** How far delivery has come. The token is that of the session's first connection. */
    record Progressed(String clientId, long token, Progress progress) implements Change {}

    /** The connection's will is in the journal, or is withheld. */
    record WillDone(String clientId, long token) implements Change {}
}
