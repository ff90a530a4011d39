package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.ingest.Outcome;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one connection's SUBSCRIBE and UNSUBSCRIBE packets. Each is answered once it has taken effect. */
final class Subscriber {
    private static final int FILTER_OVERHEAD_BYTES = 200;

    private static final int USUAL_LEVELS = 16;
    private static final int USUAL_CHARS = 256;

    private record Unapplied(Outcome reply, long promisedBytes) {}

    private final Context context;
    private final Connection connection;
    private final Replies replies;

    /** The session's filters, ahead of the journal. */
    private final Set<String> filters = new HashSet<>(0);

    /** The replies whose changes have not come back, in order. */
    private final Deque<Unapplied> unapplied = new ArrayDeque<>(0);

    /** The memory of the filters that are granted, until their session counts them. */
    private final MemoryPool.Share promised;

    /** How much of that is for the packet that is being taken. */
    private long packetBytes;

    /** What its filters count against the limit. */
    private long weight;

    Subscriber(Context context, Connection connection, Replies replies, Session session) {
        this.context = context;
        this.connection = connection;
        this.replies = replies;
        promised = context.subscriptionMemory.share();
        session.subscriptions.all().forEach(subscription -> note(subscription.text()));
    }

    private void note(String filter) {
        if (filters.add(filter)) {
            weight += weightOf(filter);
        }
    }

    /** Each level is a node in two indexes, so a long filter costs the memory of several. */
    private static long weightOf(String filter) {
        return 1 + Math.max(filter.chars().filter(c -> c == '/').count() / USUAL_LEVELS, filter.length() / USUAL_CHARS);
    }

    void subscribe(ClientPacket.Subscribe packet) {
        List<Subscription> granted = new ArrayList<>();
        List<Reason> reasons = new ArrayList<>();
        for (ClientPacket.Request request : packet.requests()) {
            if (request.noLocal() && request.filter().startsWith(Subscription.SHARE)) {
                connection.violate(
                        BrokerCounter.PROTOCOL_ERROR,
                        Reason.PROTOCOL_ERROR,
                        "A shared subscription cannot have No Local");
                return;
            }
            reasons.add(grant(request, packet.identifier(), granted));
        }
        if (connection.protocol() == Protocol.V3_1 && granted.size() < reasons.size()) {
            connection.close(Reason.NOT_AUTHORIZED, "A filter is refused, which MQTT 3.1 has no other way to say");
            return;
        }
        record(
                new Change.Subscribed(connection.clientId(), connection.token(), granted),
                reasons.size(),
                new ServerPacket.SubAck(packet.packetId(), reasons));
    }

    private Reason grant(ClientPacket.Request request, int identifier, List<Subscription> granted) {
        String text = request.filter();
        String pastLimit = context.pastTopicLimit(text);
        if (pastLimit != null) {
            return refuse(BrokerCounter.SUBSCRIBE_LIMIT, Reason.TOPIC_FILTER_INVALID, text, pastLimit);
        }
        TopicFilter filter;
        try {
            filter = Subscription.filterOf(text);
        } catch (IllegalArgumentException e) {
            return refuse(
                    BrokerCounter.SUBSCRIBE_INVALID, Reason.TOPIC_FILTER_INVALID, text, String.valueOf(e.getMessage()));
        }
        if (!connection.rights().maySubscribe(filter)) {
            return refuse(
                    BrokerCounter.SUBSCRIBE_PERMISSION,
                    Reason.NOT_AUTHORIZED,
                    text,
                    "The client may read nothing that it matches");
        }
        int most = context.limits().maxSubscriptions();
        if (weight + weightOf(text) > most && !filters.contains(text)) {
            return refuse(
                    BrokerCounter.SUBSCRIBE_LIMIT,
                    Reason.QUOTA_EXCEEDED,
                    text,
                    "The client is at Broker:Limits:MaxSubscriptions, " + most);
        }
        if (!filters.contains(text)) {
            long bytes = Subscription.bytesOf(text);
            MemoryPool memory = context.subscriptionMemory;
            if (!memory.hasRoomFor(bytes)) {
                return refuse(BrokerCounter.NO_ROOM_FOR_SUBSCRIPTION, Reason.QUOTA_EXCEEDED, text, memory.shortage());
            }
            promised.add(bytes);
            packetBytes += bytes;
        }
        note(text);
        int qos = text.startsWith(Subscription.SHARE) ? Math.min(request.qos(), SharedGroup.MAX_QOS) : request.qos();
        Subscription.Options options = new Subscription.Options(
                qos, request.noLocal(), request.retainAsPublished(), request.retainHandling(), identifier);
        granted.add(new Subscription(
                text, filter, Objects.toString(connection.principal().workspace(), ""), options, 0, 0));
        return Reason.granted(qos);
    }

    private Reason refuse(BrokerCounter counter, Reason reason, String filter, String cause) {
        context.report(
                counter,
                "The filter " + Context.quoted(filter) + " of " + Context.quoted(connection.clientId())
                        + " is refused: " + cause);
        return reason;
    }

    void unsubscribe(ClientPacket.Unsubscribe packet) {
        List<String> removed = new ArrayList<>();
        List<Reason> reasons = new ArrayList<>();
        for (String filter : packet.filters()) {
            boolean existed = filters.remove(filter);
            reasons.add(existed ? Reason.SUCCESS : Reason.NO_SUBSCRIPTION_EXISTED);
            if (existed) {
                removed.add(filter);
                weight -= weightOf(filter);
            }
        }
        record(
                new Change.Unsubscribed(connection.clientId(), connection.token(), removed),
                reasons.size(),
                new ServerPacket.UnsubAck(packet.packetId(), reasons));
    }

    private void record(Change change, int filterCount, ServerPacket packet) {
        Outcome reply = replies.new Reply(filterCount * FILTER_OVERHEAD_BYTES) {
            @Override
            void answer(@Nullable String refused, @Nullable IOException failed) {
                if (failed == null) {
                    connection.sender().send(packet);
                    connection.sender().holdForAnswer(-1);
                }
            }
        };
        unapplied.add(new Unapplied(reply, packetBytes));
        packetBytes = 0;
        // After a failure the later changes of this connection must not be taken for this one.
        connection.changes().change(Recorder.record(change), context.recorder.outcome(connection::closeForStorage));
    }

    /** The oldest change has taken effect. */
    void applied() {
        connection.sender().holdForAnswer(1);
        Unapplied oldest = unapplied.remove();
        promised.add(-oldest.promisedBytes());
        oldest.reply().stored();
    }

    /** Nothing more will be applied for this connection. */
    void abandon() {
        IOException closed = new IOException("The connection is closed");
        promised.release();
        unapplied.forEach(change -> change.reply().failed(closed));
        unapplied.clear();
    }
}
