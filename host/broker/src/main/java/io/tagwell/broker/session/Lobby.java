package io.tagwell.broker.session;

import io.tagwell.api.mqtt.Topics;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.access.Principal;
import io.tagwell.engine.access.SignIn;
import io.tagwell.engine.broker.BrokerCounter;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Decides who may connect, and knows who is connected. A client ID has one connection, and belongs to one identity. */
final class Lobby {
    private static final int MAX_CLIENT_ID_CHARS = 1024;
    private static final String SUBJECT = "broker clients";

    final IntakeBudget budget = new IntakeBudget();

    private final Context context;
    private final Sessions sessions;
    private final Map<String, Connection> connections = new HashMap<>();

    /** By client ID, so that connecting again does not refill an allowance. */
    private final Map<String, RateLimit> rates = new HashMap<>();

    private long nextToken = new SecureRandom().nextLong();

    /** The client IDs of the saved sessions that have no connection. */
    private final Set<String> away = new HashSet<>();

    private final Queue<String> changedIdentities = new ConcurrentLinkedQueue<>();

    Lobby(Context context, Sessions sessions) {
        this.context = context;
        this.sessions = sessions;
    }

    /** Null if the client has been turned away. */
    @Nullable
    Connection admit(Link link, ClientPacket.Connect connect, SignIn signIn) {
        if (signIn instanceof SignIn.Refused refused) {
            return refuseSignIn(link, connect, refused);
        }
        Principal principal = context.access.refresh((Principal) signIn).orElse(null);
        if (principal == null) {
            return refuseSignIn(link, connect, SignIn.Refused.DISABLED);
        }
        String id = connect.clientId();
        boolean needsOwnId =
                connect.protocol() == Protocol.V3_1 || (connect.protocol() == Protocol.V3_1_1 && !connect.cleanStart());
        if ((id.isEmpty() && needsOwnId) || id.length() > MAX_CLIENT_ID_CHARS) {
            return refuse(
                    link,
                    connect,
                    BrokerCounter.CONNECT_INVALID,
                    Reason.CLIENT_IDENTIFIER_NOT_VALID,
                    "A client ID of 1 to 1,024 characters is needed");
        }
        String clientId = id.isEmpty() ? "tagwell-" + UUID.randomUUID() : id;
        Connection before = connections.get(clientId);
        String holder = before != null ? before.principal().identity() : holderOf(sessions.get(clientId));
        if (holder != null && !holder.equals(principal.identity())) {
            return refuse(
                    link,
                    connect,
                    BrokerCounter.CLIENT_ID_IN_USE,
                    Reason.CLIENT_IDENTIFIER_NOT_VALID,
                    "The client ID is in use under other credentials");
        }
        if (before == null && connections.size() >= context.limits().maxClients()) {
            return refuse(
                    link,
                    connect,
                    BrokerCounter.MAX_CLIENTS,
                    Reason.SERVER_BUSY,
                    "The broker is at Broker:Limits:MaxClients, "
                            + context.limits().maxClients());
        }
        if (connect.will() != null) {
            String topic = connect.will().message().topic();
            String fault = Topics.fault(topic)
                    .map(cause -> "The will's topic is not valid: " + cause)
                    .orElse(context.pastTopicLimit(topic));
            if (fault != null) {
                return refuse(link, connect, BrokerCounter.CONNECT_INVALID, Reason.TOPIC_NAME_INVALID, fault);
            }
            if (principal.rights(clientId).storedTopic(topic) == null) {
                return refuse(
                        link,
                        connect,
                        BrokerCounter.WILL_PERMISSION,
                        Reason.NOT_AUTHORIZED,
                        "The client may not publish to its will's topic");
            }
            if (!sessions.wills.hasRoomFor(connect.will(), sessions.get(clientId))) {
                return refuse(
                        link,
                        connect,
                        BrokerCounter.NO_ROOM_FOR_WILL,
                        Reason.QUOTA_EXCEEDED,
                        context.willMemory.shortage());
            }
        }
        if (before != null) {
            context.count(BrokerCounter.TAKEN_OVER, 1);
            before.close(Reason.SESSION_TAKEN_OVER, "Another connection has taken its client ID");
        }
        long expiry = Math.min(
                connect.sessionExpirySeconds(),
                context.limits().maxSessionExpiry().toSeconds());
        Change.Opened opened = new Change.Opened(
                clientId,
                nextToken++,
                context.clock.millis(),
                principal.identity(),
                connect.cleanStart(),
                expiry,
                connect.will());
        Connection connection = new Connection(context, this, link, connect, principal, opened);
        connections.put(clientId, connection);
        sessions.wills.promise(opened);
        context.recorder.append(opened, connection::closeForStorage);
        return connection;
    }

    private @Nullable String holderOf(@Nullable Session session) {
        if (session == null || session.ending || session.expiresAt() <= context.clock.millis()) {
            return null;
        }
        return context.access.find(session.owner).map(Principal::identity).orElse(null);
    }

    /** Access has logged it. */
    private @Nullable Connection refuseSignIn(Link link, ClientPacket.Connect connect, SignIn.Refused refused) {
        BrokerCounter counter = switch (refused) {
            case THROTTLED -> BrokerCounter.THROTTLED;
            case BUSY -> BrokerCounter.SIGN_IN_BUSY;
            default -> BrokerCounter.BAD_CREDENTIALS;
        };
        context.count(counter, 1);
        Reason reason = switch (refused) {
            case CREDENTIALS_REQUIRED, DISABLED -> Reason.NOT_AUTHORIZED;
            case BAD_CREDENTIALS -> Reason.BAD_USER_NAME_OR_PASSWORD;
            case THROTTLED -> Reason.CONNECTION_RATE_EXCEEDED;
            case BUSY -> Reason.SERVER_BUSY;
        };
        turnAway(link, connect, reason, refused.words());
        return null;
    }

    private @Nullable Connection refuse(
            Link link, ClientPacket.Connect connect, BrokerCounter counter, Reason reason, String text) {
        context.report(
                counter,
                Context.quoted(connect.clientId()) + " from " + link.address().getHostAddress() + " is refused: "
                        + text);
        turnAway(link, connect, reason, text);
        return null;
    }

    private static void turnAway(Link link, ClientPacket.Connect connect, Reason reason, String text) {
        link.send(new ServerPacket.TurnAway(reason, Sender.fitted(text, connect.wishes())));
        link.close();
    }

    /** Applies a change of this run, and lets whoever waits for it go on. */
    void apply(long sequence, Change change) {
        Session before = sessions.get(change.clientId());
        long tokenBefore = before == null ? change.token() : before.token;
        sessions.apply(sequence, change);
        Session session = sessions.get(change.clientId());
        Connection connection = connections.get(change.clientId());
        boolean waits = connection != null && connection.token() == change.token();
        if (change instanceof Change.Opened || change instanceof Change.Left || change instanceof Change.Ended) {
            // A will is ahead of whatever the next connection says, as a death must be of a birth.
            sessions.wills.publishIfDue(tokenBefore);
            if (connection == null && session != null && !session.ending) {
                away.add(change.clientId());
            } else {
                away.remove(change.clientId());
            }
        }
        if (connection == null || session == null || !waits) {
            return;
        }
        if (change instanceof Change.Opened) {
            context.count(BrokerCounter.CONNECTS, 1);
            context.events.info(
                    SUBJECT,
                    Context.quoted(session.clientId) + " has connected from " + connection.address() + " as "
                            + connection.principal().name());
            connection.welcome(session, sequence, rates.computeIfAbsent(session.clientId, unused -> new RateLimit()));
        } else if (change instanceof Change.Subscribed || change instanceof Change.Unsubscribed) {
            connection.subscriptionApplied();
        }
    }

    void left(Connection connection, boolean withWill, boolean expected, String cause) {
        String clientId = connection.clientId();
        connections.remove(clientId);
        sessions.wills.endPromise(connection.token());
        long expiry = connection.expirySeconds();
        if (expiry > 0
                && !expected
                && !away.contains(clientId)
                && away.size() >= context.limits().maxOfflineSessions()) {
            expiry = 0;
            context.report(
                    BrokerCounter.OFFLINE_CAP,
                    "The session " + Context.quoted(clientId)
                            + " is not kept: the broker is at Broker:Limits:MaxOfflineSessions, "
                            + context.limits().maxOfflineSessions());
        }
        Session session = sessions.get(clientId);
        if (session != null && session.token == connection.token()) {
            session.ending = expiry == 0;
            if (expiry > 0) {
                away.add(clientId);
            }
        }
        context.recorder.insist(
                new Change.Left(clientId, connection.token(), context.clock.millis(), expiry, withWill));
        if (connection.isWelcome()) {
            context.events.info(
                    SUBJECT,
                    Context.quoted(clientId) + " has disconnected: " + Character.toLowerCase(cause.charAt(0))
                            + cause.substring(1));
        }
    }

    /** The connections that the last run had are lost, and their wills fall due. */
    void recover() {
        sessions.wills.publishDue(connections::get);
        for (Session session : List.copyOf(sessions.all())) {
            if (session.leftAt == Session.OPEN) {
                session.doubtfulThrough = context.position;
                session.ending = !session.isSaved();
                context.recorder.insist(new Change.Left(
                        session.clientId, session.token, context.clock.millis(), session.expirySeconds, true));
            }
            if (session.isSaved()) {
                away.add(session.clientId);
            }
        }
    }

    void passTime(long millis) {
        List.copyOf(connections.values()).forEach(connection -> connection.passTime(millis));
        long now = context.clock.millis();
        for (Session session : sessions.all()) {
            if (!session.ending && session.expiresAt() <= now && !connections.containsKey(session.clientId)) {
                context.count(BrokerCounter.SESSION_EXPIRED, 1);
                context.events.info(
                        SUBJECT,
                        "The session " + Context.quoted(session.clientId) + " has expired after "
                                + session.expirySeconds + " seconds away, with any messages that waited for it");
                end(session);
            }
        }
        sessions.wills.publishDue(connections::get);
        sessions.pumpGroups();
        rates.entrySet()
                .removeIf(rate -> !connections.containsKey(rate.getKey())
                        && rate.getValue().isIdle(context.clock));
    }

    /** Ends a session that has no connection. */
    void end(Session session) {
        if (!session.ending) {
            session.ending = true;
            context.recorder.insist(new Change.Ended(session.clientId, session.token, context.clock.millis()));
        }
    }

    /** Any thread may call it. */
    void noteAccessChange(String identity) {
        changedIdentities.add(identity);
        context.loop.execute(this::applyAccessChanges);
    }

    /** Also called ahead of each packet, since a busy loop reads sockets before it has run all its tasks. */
    void applyAccessChanges() {
        for (String identity = changedIdentities.poll(); identity != null; identity = changedIdentities.poll()) {
            accessChanged(identity);
        }
    }

    /** A client that is disabled or deleted loses its connections and its sessions. */
    private void accessChanged(String identity) {
        for (Connection connection : List.copyOf(connections.values())) {
            if (connection.principal().identity().equals(identity)) {
                connection.refreshRights();
            }
        }
        if (context.access.find(identity).isEmpty()) {
            sessions.all().stream()
                    .filter(session -> session.owner.equals(identity))
                    .forEach(this::end);
        }
        sessions.pumpGroups();
    }

    @Nullable
    Connection get(String clientId) {
        return connections.get(clientId);
    }

    Collection<Connection> connections() {
        return connections.values();
    }

    int sessionsAway() {
        return away.size();
    }
}
