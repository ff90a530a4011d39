package io.tagwell.engine.broker;

/** What the broker counts. Those of one family are one metric, told apart by their reason. */
public enum BrokerCounter {
    CONNECTS(Family.CONNECTS, ""),
    RECEIVED(Family.MESSAGES_RECEIVED, ""),
    SENT(Family.MESSAGES_SENT, ""),
    BAD_CREDENTIALS(Family.CONNECT_REFUSED, "bad_credentials"),
    SIGN_IN_BUSY(Family.CONNECT_REFUSED, "sign_in_busy"),
    THROTTLED(Family.CONNECT_REFUSED, "throttled"),
    MAX_CLIENTS(Family.CONNECT_REFUSED, "max_clients"),
    CLIENT_ID_IN_USE(Family.CONNECT_REFUSED, "client_id_in_use"),
    CONNECT_INVALID(Family.CONNECT_REFUSED, "invalid"),
    CONNECT_TIMEOUT(Family.CONNECT_REFUSED, "timeout"),
    TLS_HANDSHAKE(Family.CONNECT_REFUSED, "tls_handshake"),
    WILL_PERMISSION(Family.CONNECT_REFUSED, "will_permission"),
    NO_ROOM_FOR_WILL(Family.CONNECT_REFUSED, "no_room_for_will"),
    PROTOCOL_ERROR(Family.CONNECTIONS_CLOSED, "protocol_error"),
    PACKET_TOO_LARGE(Family.CONNECTIONS_CLOSED, "packet_too_large"),
    NO_ROOM_FOR_PACKET(Family.CONNECTIONS_CLOSED, "no_room_for_packet"),
    NO_ROOM_FOR_ALIAS(Family.CONNECTIONS_CLOSED, "no_room_for_alias"),
    RECEIVE_MAXIMUM(Family.CONNECTIONS_CLOSED, "receive_maximum"),
    KEEP_ALIVE(Family.CONNECTIONS_CLOSED, "keep_alive"),
    TAKEN_OVER(Family.CONNECTIONS_CLOSED, "taken_over"),
    ACCESS_WITHDRAWN(Family.CONNECTIONS_CLOSED, "access_withdrawn"),
    PUBLISH_PERMISSION(Family.PUBLISHES_REFUSED, "permission"),
    RATE_LIMIT(Family.PUBLISHES_REFUSED, "rate_limit"),
    PUBLISH_INVALID(Family.PUBLISHES_REFUSED, "invalid"),
    STORE_UNAVAILABLE(Family.PUBLISHES_REFUSED, "store_unavailable"),
    SUBSCRIBE_PERMISSION(Family.SUBSCRIPTIONS_REFUSED, "permission"),
    SUBSCRIBE_INVALID(Family.SUBSCRIPTIONS_REFUSED, "invalid"),
    SUBSCRIBE_LIMIT(Family.SUBSCRIPTIONS_REFUSED, "limit"),
    NO_ROOM_FOR_SUBSCRIPTION(Family.SUBSCRIPTIONS_REFUSED, "no_room"),
    CUT(Family.MESSAGES_DROPPED, "disk_space"),
    EXPIRED(Family.MESSAGES_DROPPED, "expired"),
    TOO_LARGE_FOR_CLIENT(Family.MESSAGES_DROPPED, "too_large_for_client"),
    OFFLINE_CAP(Family.SESSIONS_NOT_KEPT, "offline_cap"),
    SESSION_EXPIRED(Family.SESSIONS_NOT_KEPT, "expired"),
    RETAINED_LIMIT(Family.NOT_RETAINED, "limit");

    /** A metric, named as its constant is. */
    public enum Family {
        CONNECTS("Connections that were accepted"),
        MESSAGES_RECEIVED("Messages from devices that were stored"),
        MESSAGES_SENT("Messages sent to subscribers"),
        CONNECT_REFUSED("Connections that were not accepted"),
        CONNECTIONS_CLOSED("Connections that the broker closed"),
        PUBLISHES_REFUSED("Messages from devices that were not stored"),
        SUBSCRIPTIONS_REFUSED("Filters that were not granted"),
        MESSAGES_DROPPED("Stored messages that a subscriber did not get"),
        SESSIONS_NOT_KEPT("Saved sessions that ended for want of room, or expired"),
        NOT_RETAINED("Messages that were delivered but could not be retained");

        private final String help;

        Family(String help) {
            this.help = help;
        }

        public String help() {
            return help;
        }
    }

    private final Family family;
    private final String reason;

    BrokerCounter(Family family, String reason) {
        this.family = family;
        this.reason = reason;
    }

    public Family family() {
        return family;
    }

    /** Empty if it is alone in its family. */
    public String reason() {
        return reason;
    }
}
