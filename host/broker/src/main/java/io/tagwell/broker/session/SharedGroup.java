package io.tagwell.broker.session;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.store.binary.BinaryWriter;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The sessions that share a subscription. A message belongs to the group until a member has acknowledged it, and goes to
 * another if that one leaves first. That is why a shared subscription is granted QoS 1 at most.
 */
final class SharedGroup implements Backlog.Reader {
    static final int MAX_QOS = 1;

    private static final int MAX_UNACKNOWLEDGED_BYTES = 8 << 20;

    final String name;
    final Backlog backlog;

    private final Context context;
    private final Sessions all;

    private final Subscription first;
    private final Set<Session> members = new HashSet<>();

    /** In the order of their turns. */
    private final Set<Session> connected = new LinkedHashSet<>();

    private final NavigableMap<Long, Publication> unacknowledged = new TreeMap<>();
    private final TreeSet<Long> returned = new TreeSet<>();
    private long unacknowledgedBytes;
    private long presentSince;

    SharedGroup(Context context, Sessions all, Subscription first) {
        this.context = context;
        this.all = all;
        name = first.groupName();
        this.first = first;
        backlog = new Backlog(context, this);
    }

    void join(Session member) {
        members.add(member);
    }

    /** Returns whether any member is left. */
    boolean leave(Session member) {
        depart(member);
        members.remove(member);
        return !members.isEmpty();
    }

    void arrive(Session member, long sequence) {
        if (connected.add(member) && connected.size() == 1) {
            presentSince = sequence;
            backlog.setPresent(true);
        }
    }

    void depart(Session member) {
        if (connected.remove(member) && connected.isEmpty()) {
            backlog.setPresent(false);
        }
    }

    @Override
    public List<TopicFilter> filters() {
        return List.of(first.filter());
    }

    @Override
    public void moved() {
        all.changed(this);
    }

    @Override
    public void pump() {
        while (!connected.isEmpty() && !returned.isEmpty()) {
            long sequence = returned.first();
            Publication message = requireNonNull(unacknowledged.get(sequence));
            if (message.isCommand()) {
                done(sequence);
            } else if (!place(message)) {
                return;
            }
            returned.remove(sequence);
        }
        while (!connected.isEmpty() && unacknowledgedBytes < MAX_UNACKNOWLEDGED_BYTES) {
            Publication message = backlog.peek();
            if (message == null || !place(message)) {
                return;
            }
            backlog.remove();
        }
    }

    /** Gives a message to the next member that can take it, or to nobody if none ever will. False if it must wait. */
    private boolean place(Publication message) {
        boolean fromAbsence = message.sequence() < presentSince;
        boolean wanted = false;
        if (message.hasExpired(context.clock)) {
            context.count(BrokerCounter.EXPIRED, 1);
        } else if (first.matches(message.topic()) && (!fromAbsence || (message.qos() > 0 && !message.isCommand()))) {
            for (Session member : connected) {
                Connection to = requireNonNull(member.connection());
                if (to.mayReceive(message.topic())) {
                    wanted = true;
                    if (member.window.hasRoom(to) && member.window.isFree(message.sequence())) {
                        give(message, member, to, fromAbsence);
                        return true;
                    }
                }
            }
            wanted = wanted
                    || members.stream()
                            .anyMatch(member -> member.connection() == null && mayReceiveLater(member, message));
        }
        if (!wanted) {
            done(message.sequence());
        }
        return !wanted;
    }

    private boolean mayReceiveLater(Session member, Publication message) {
        return context.access
                .find(member.owner)
                .filter(principal -> principal.rights(member.clientId).mayReceive(message.topic()))
                .isPresent();
    }

    private void give(Publication message, Session member, Connection to, boolean fromAbsence) {
        connected.remove(member);
        connected.add(member);
        Subscriptions.Terms terms =
                Subscriptions.Terms.of(requireNonNull(member.subscriptions.get(first.text())), message, false);
        if (terms.qos() == 0) {
            done(message.sequence());
        } else if (unacknowledged.put(message.sequence(), message) == null) {
            unacknowledgedBytes += message.heapBytes();
        }
        if (terms.qos() > 0 || !fromAbsence) {
            member.window.add(new Flight(message, terms, false, this), to);
        }
    }

    void done(long sequence) {
        Publication message = unacknowledged.remove(sequence);
        if (message != null) {
            unacknowledgedBytes -= message.heapBytes();
            moved();
        }
    }

    void takeBack(long sequence) {
        if (returned.isEmpty()) {
            context.loop.execute(this::pump);
        }
        returned.add(sequence);
    }

    /** The journal must keep what follows this sequence; but what is up to {@code cut} is then only in memory. */
    long pin(long cut) {
        Long oldest = unacknowledged.higherKey(cut);
        return Math.min(backlog.pin(), oldest == null ? Backlog.NO_PIN : oldest - 1);
    }

    void missed(long count) {
        if (count > 0) {
            context.count(BrokerCounter.CUT, count);
            context.events.warn(
                    Context.SUBJECT + " disk space",
                    "The shared subscription " + Context.quoted(first.text()) + " has given up " + count
                            + " waiting messages, since disk space is short. They are still in history.");
        }
    }

    /** After a crash the group starts again at the oldest message that no member had acknowledged. */
    byte[] encode() {
        BinaryWriter out = Changes.writer();
        (unacknowledged.isEmpty() ? backlog.cursor() : new Backlog.Cursor(unacknowledged.firstKey() - 1, true))
                .write(out);
        return out.toBytes();
    }
}
