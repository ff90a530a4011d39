package io.tagwell.broker.session;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.access.Principal;
import io.tagwell.engine.access.Rights;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.ingest.Inlet;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its CONNECT to its end. Only the loop calls it. */
public final class Connection {
    /** Room for packets other than the QoS 1 and 2 messages that an MQTT 5 client may have under way. */
    private static final int SPARE_REPLIES = 16;

    /** What a connection has once its CONNACK has left. */
    private record Serving(Session session, Intake intake, Subscriber subscriber) {}

    private final Context context;
    private final Lobby lobby;
    private final Link link;
    private final Protocol protocol;
    private final int receiveMaximum;
    private final long silenceLimitMillis;
    private final String clientId;
    private final boolean assignedId;
    private final long token;
    private final Aliases aliases;
    private final Sender sender;
    private final Replies replies;
    private final Inlet changes;
    private final Instant since;

    /** Packets that were read before the connection could take them. */
    private final Deque<ClientPacket> held = new ArrayDeque<>(0);

    private Principal principal;
    private Rights rights;
    private long expirySeconds;
    private @Nullable Serving serving;
    private boolean reading;
    private boolean taking = true;
    private boolean suspended;
    private boolean peerGone;
    private boolean closed;
    private long silentMillis;

    Connection(
            Context context,
            Lobby lobby,
            Link link,
            ClientPacket.Connect connect,
            Principal principal,
            Change.Opened opened) {
        this.context = context;
        this.lobby = lobby;
        this.link = link;
        this.principal = principal;
        protocol = connect.protocol();
        receiveMaximum = connect.wishes().receiveMaximum();
        silenceLimitMillis = connect.keepAliveSeconds() * 1500L;
        clientId = opened.clientId();
        assignedId = connect.clientId().isEmpty();
        token = opened.token();
        expirySeconds = opened.expirySeconds();
        since = Instant.ofEpochMilli(opened.at());
        rights = principal.rights(clientId);
        aliases = new Aliases(context.aliasMemory, connect.wishes());
        sender = new Sender(context, link, this, connect, aliases);
        replies = new Replies(context.loop, lobby.budget, this::proceed);
        changes = context.recorder.inlet();
    }

    /** The journal has the connection's start, and the session is as all earlier connections have left it. */
    void welcome(Session session, long sequence, RateLimit rate) {
        HubSettings.BrokerLimits limits = context.limits();
        serving = new Serving(
                session,
                new Intake(context, this, replies, rate, session, aliases),
                new Subscriber(context, this, replies, session));
        sender.send(new ServerPacket.Welcome(
                session.born != token,
                assignedId ? clientId : "",
                expirySeconds,
                limits.receiveMaximum(),
                limits.maxPacketBytes(),
                aliases.offer(limits.topicAliasMaximum())));
        session.attach(this, sequence);
        context.loop.execute(this::proceed);
    }

    public void receive(ClientPacket packet) {
        silentMillis = 0;
        lobby.applyAccessChanges();
        Serving now = serving;
        if (closed || !taking) {
            return;
        }
        if (now != null && held.isEmpty() && !mustWait(packet)) {
            take(packet, now);
        } else {
            held.add(packet);
            setReading(false);
        }
    }

    /** Acknowledgments cost nothing, and must get through for the client's own answers to flow. */
    private boolean mustWait(ClientPacket packet) {
        if (packet instanceof ClientPacket.Ack ack && ack.step() != Step.PUBREL) {
            return false;
        }
        if (suspended) {
            return true;
        }
        if (packet instanceof ClientPacket.Invalid) {
            return !replies.isEmpty();
        }
        return replies.isFull(context.limits().receiveMaximum() + (protocol == Protocol.V5 ? SPARE_REPLIES : 0));
    }

    private void take(ClientPacket packet, Serving now) {
        if (packet instanceof ClientPacket.Publish publish) {
            now.intake().publish(publish);
        } else if (packet instanceof ClientPacket.Ack ack && ack.step() == Step.PUBREL) {
            now.intake().release(ack.packetId());
        } else if (packet instanceof ClientPacket.Ack ack) {
            now.session().window.acknowledge(ack, this);
            now.session().pump();
        } else if (packet instanceof ClientPacket.Subscribe subscribe) {
            now.subscriber().subscribe(subscribe);
        } else if (packet instanceof ClientPacket.Unsubscribe unsubscribe) {
            now.subscriber().unsubscribe(unsubscribe);
        } else if (packet instanceof ClientPacket.Ping) {
            sender.send(new ServerPacket.Pong());
        } else if (packet instanceof ClientPacket.Disconnect disconnect) {
            disconnect(disconnect);
        } else if (packet instanceof ClientPacket.Oversized oversized) {
            now.intake().oversized(oversized);
        } else if (packet instanceof ClientPacket.Invalid invalid) {
            violate(
                    switch (invalid.reason()) {
                        case PACKET_TOO_LARGE -> BrokerCounter.PACKET_TOO_LARGE;
                        case SERVER_BUSY -> BrokerCounter.NO_ROOM_FOR_PACKET;
                        default -> BrokerCounter.PROTOCOL_ERROR;
                    },
                    invalid.reason(),
                    invalid.cause());
        } else {
            violate(BrokerCounter.PROTOCOL_ERROR, Reason.PROTOCOL_ERROR, "It has sent a second CONNECT");
        }
    }

    private void disconnect(ClientPacket.Disconnect packet) {
        if (packet.sessionExpirySeconds() > 0
                && expirySeconds == 0
                && !context.limits().maxSessionExpiry().isZero()) {
            violate(
                    BrokerCounter.PROTOCOL_ERROR,
                    Reason.PROTOCOL_ERROR,
                    "A session that began without an expiry cannot get one");
            return;
        }
        if (packet.sessionExpirySeconds() != ClientPacket.ABSENT) {
            expirySeconds = Math.min(
                    packet.sessionExpirySeconds(),
                    context.limits().maxSessionExpiry().toSeconds());
        }
        end(packet.withWill(), false, "it said goodbye");
    }

    /** Goes on with what has had to wait. */
    private void proceed() {
        Serving now = serving;
        if (now == null) {
            return;
        }
        while (!closed && taking && !held.isEmpty() && !mustWait(held.peek())) {
            take(held.remove(), now);
        }
        if (peerGone && !suspended && (held.isEmpty() || !taking)) {
            end(true, false, "the connection was lost");
        } else if (!closed) {
            setReading(held.isEmpty() && taking && !suspended);
            now.session().pump();
        }
    }

    private void setReading(boolean wanted) {
        if (reading != wanted) {
            reading = wanted;
            link.setReading(wanted);
        }
    }

    /** Some bytes have come, if not a whole packet. */
    public void heard() {
        silentMillis = 0;
    }

    public void writable() {
        if (serving != null && !closed) {
            serving.session().pump();
        }
    }

    /** The socket has closed. What was read from it is still taken, a last DISCONNECT included. */
    public void lost() {
        peerGone = true;
        proceed();
    }

    /** Time that the broker does not read is not the client's silence. */
    void passTime(long millis) {
        if (reading && silenceLimitMillis > 0) {
            if (silentMillis > silenceLimitMillis) {
                context.count(BrokerCounter.KEEP_ALIVE, 1);
                close(Reason.KEEP_ALIVE_TIMEOUT, "It was silent for one and a half times its keep-alive");
            }
            silentMillis += millis;
        }
    }

    void subscriptionApplied() {
        if (serving != null) {
            serving.subscriber().applied();
        }
    }

    /** The connection is about to be closed at a packet that is still to be answered: nothing after it is taken. */
    void stopTaking() {
        taking = false;
        held.clear();
        setReading(false);
    }

    /** Its later packets wait, while one is being worked on off the loop. */
    void suspend() {
        suspended = true;
        setReading(false);
    }

    /** @param first runs ahead of those packets, unless the connection has ended */
    void resume(Runnable first) {
        suspended = false;
        if (!closed) {
            first.run();
            proceed();
        }
    }

    void refreshRights() {
        Optional<Principal> now = context.access.refresh(principal);
        if (now.isPresent()) {
            principal = now.get();
            rights = principal.rights(clientId);
        } else {
            context.count(BrokerCounter.ACCESS_WITHDRAWN, 1);
            String text = "Its credentials are no longer good";
            if (context.access.find(principal.identity()).isEmpty()) {
                expirySeconds = 0;
            }
            sayGoodbye(Reason.NOT_AUTHORIZED, text);
            end(true, false, text);
        }
    }

    void violate(BrokerCounter counter, Reason reason, String text) {
        if (!closed) {
            context.report(counter, "The connection of " + Context.quoted(clientId) + " is closed: " + text);
            close(reason, text);
        }
    }

    /** Closes it because its listener is closing. */
    public void shutDown() {
        close(Reason.SERVER_SHUTTING_DOWN, "Its listener has closed");
    }

    void closeForStorage() {
        close(
                serving == null ? Reason.SERVER_UNAVAILABLE : Reason.UNSPECIFIED_ERROR,
                "The hub cannot store the session just now");
    }

    void close(Reason reason, String text) {
        sayGoodbye(reason, text);
        end(true, reason == Reason.SERVER_SHUTTING_DOWN || reason == Reason.SESSION_TAKEN_OVER, text);
    }

    private void sayGoodbye(Reason reason, String text) {
        if (closed) {
            return;
        }
        if (serving != null) {
            sender.send(new ServerPacket.Goodbye(reason, sender.fitted(text)));
        } else {
            sender.send(new ServerPacket.TurnAway(
                    reason == Reason.NOT_AUTHORIZED ? reason : Reason.SERVER_UNAVAILABLE, sender.fitted(text)));
        }
    }

    /** @param expected whether the client is expected back, so that the limit on sessions away does not end its own */
    private void end(boolean withWill, boolean expected, String cause) {
        if (closed) {
            return;
        }
        closed = true;
        held.clear();
        link.close();
        aliases.close();
        Serving was = serving;
        if (was != null) {
            was.subscriber().abandon();
            was.session().detach();
            if (was.session().advanced && expirySeconds > 0) {
                was.session().saveProgress();
            }
        }
        lobby.left(this, withWill, expected, cause);
    }

    boolean mayReceive(String topic) {
        return rights.mayReceive(topic);
    }

    boolean isWelcome() {
        return serving != null;
    }

    /** The inlet for its subscriptions: once one change has failed, so do the later ones. */
    Inlet changes() {
        return changes;
    }

    Sender sender() {
        return sender;
    }

    Rights rights() {
        return rights;
    }

    Principal principal() {
        return principal;
    }

    Protocol protocol() {
        return protocol;
    }

    int receiveMaximum() {
        return receiveMaximum;
    }

    String clientId() {
        return clientId;
    }

    long token() {
        return token;
    }

    long expirySeconds() {
        return expirySeconds;
    }

    Instant since() {
        return since;
    }

    String address() {
        return link.address().getHostAddress();
    }
}
