package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client ID's subscriptions and deliveries, with its connection if it has one. */
final class Session implements Backlog.Reader {
    /** For {@link #leftAt}, until the journal says that the connection has ended. */
    static final long OPEN = 0;

    final String clientId;
    final String owner;
    final Subscriptions subscriptions;
    final Backlog backlog;
    final Window window;

    /** The groups of its shared subscriptions, by the subscription's text. */
    final Map<String, SharedGroup> groups = new LinkedHashMap<>(0);

    /** Its QoS 2 messages that are stored and not yet released. */
    final Receipts received = new Receipts();

    /** The token of its first connection, and of its latest. */
    final long born;

    long token;
    long expirySeconds;
    long leftAt = OPEN;

    /** Whether the change that ends it is on its way. */
    boolean ending;

    /** Whether the next checkpoint has it on its list. */
    boolean changed;

    /** Whether it is on the list of those whose progress the journal is to get. */
    boolean advanced;

    /** What is up to this sequence may have been sent before a crash. */
    long doubtfulThrough;

    private final Context context;
    private final Sessions all;
    private final RetainedScan scan;
    private @Nullable Connection connection;
    private long connectedAt;
    private long version;
    private long syncedVersion;
    private long wantedVersion;
    private boolean saving;
    private long missed;

    Session(Context context, Sessions all, String clientId, String owner, long born) {
        this.context = context;
        this.all = all;
        this.clientId = clientId;
        this.owner = owner;
        this.born = born;
        subscriptions = new Subscriptions(context.subscriptionMemory);
        backlog = new Backlog(context, this);
        window = new Window(context, this, all.retained);
        scan = new RetainedScan(context, all.retained, this::pump);
    }

    boolean isSaved() {
        return expirySeconds > 0;
    }

    long expiresAt() {
        return leftAt == OPEN ? Long.MAX_VALUE : leftAt + expirySeconds * 1000;
    }

    @Nullable
    Connection connection() {
        return connection;
    }

    @SuppressWarnings("ReferenceEquality") // A connection is only itself.
    boolean isServedBy(Connection other) {
        return connection == other;
    }

    /** @param sequence of the change that opened the connection */
    void attach(Connection opened, long sequence) {
        connection = opened;
        connectedAt = sequence;
        window.resume();
        backlog.setPresent(true);
        groups.values().forEach(group -> group.arrive(this, sequence));
        pump();
    }

    void detach() {
        connection = null;
        groups.values().forEach(group -> group.depart(this));
        window.pause();
        scan.pause();
        backlog.setPresent(false);
    }

    void subscribe(Subscription subscription) {
        scan.changed(subscriptions.get(subscription.text()), subscription);
        subscriptions.put(subscription);
        if (!subscription.isShared() && isWanted(subscription)) {
            backlog.listenTo(subscription.filter());
        }
    }

    void unsubscribe(String text) {
        Subscription removed = subscriptions.remove(text);
        if (removed != null && !removed.isShared()) {
            scan.changed(removed, null);
            backlog.stopListeningTo(removed.filter());
        }
    }

    /** Nothing is kept for an absent client at QoS 0. */
    private boolean isWanted(Subscription subscription) {
        return connection != null || subscription.options().qos() > 0;
    }

    @Override
    public List<TopicFilter> filters() {
        return subscriptions
                .own()
                .filter(this::isWanted)
                .map(Subscription::filter)
                .toList();
    }

    @Override
    public void pump() {
        Connection to = connection;
        if (to == null) {
            return;
        }
        window.flush(to);
        boolean more = true;
        while (more && window.hasRoom(to)) {
            more = scan.isPending() ? takeRetained(to) : takeNext(to);
        }
        if (!groups.isEmpty() && window.hasRoom(to)) {
            groups.values().forEach(SharedGroup::pump);
        }
    }

    private boolean takeRetained(Connection to) {
        Publication message = scan.peek();
        if (message == null) {
            moved();
            return !scan.isPending();
        }
        Subscription subscription = scan.current();
        boolean own = subscription.options().noLocal() && message.publisher().equals(clientId);
        if (!own && to.mayReceive(message.topic())) {
            Subscriptions.Terms terms = Subscriptions.Terms.of(subscription, message, true);
            if (terms.qos() > 0 && !window.isFree(message.sequence())) {
                return false;
            }
            start(new Flight(message, terms, true, null), subscription.retainedAt(), to);
        }
        scan.remove();
        moved();
        return true;
    }

    private boolean takeNext(Connection to) {
        Publication message = backlog.peek();
        if (message == null) {
            return false;
        }
        Subscriptions.Terms terms = subscriptions.termsFor(message, clientId);
        boolean fromAbsence = message.sequence() < connectedAt;
        if (terms != null
                && !(fromAbsence && (terms.qos() == 0 || message.isCommand()))
                && to.mayReceive(message.topic())) {
            if (message.hasExpired(context.clock)) {
                context.count(BrokerCounter.EXPIRED, 1);
            } else if (terms.qos() == 0 || window.isFree(message.sequence())) {
                start(new Flight(message, terms, false, null), message.sequence(), to);
            } else {
                return false;
            }
        }
        backlog.remove();
        return true;
    }

    private void start(Flight flight, long dueAt, Connection to) {
        flight.duplicate = flight.terms.qos() == 1 && dueAt <= doubtfulThrough;
        window.add(flight, to);
    }

    @Override
    public void moved() {
        if (isSaved()) {
            all.advanced(this);
        }
    }

    void missed(long count) {
        if (count > 0) {
            missed += count;
            context.count(BrokerCounter.CUT, count);
            all.changed(this);
            context.events.warn(
                    Context.SUBJECT + " disk space",
                    "The session " + Context.quoted(clientId) + " has given up " + count
                            + " waiting messages, since disk space is short. They are still in history.");
        }
    }

    long missed() {
        return missed;
    }

    long pin(long cut) {
        return Math.min(backlog.pin(), isSaved() ? window.pin(cut) : Backlog.NO_PIN);
    }

    /** Returns the version of the progress that will hold everything up to the end of this turn of the loop. */
    long saveProgressSoon() {
        if (!isSaved()) {
            return 0;
        }
        wantedVersion = version + 1;
        moved();
        if (!saving) {
            saving = true;
            context.loop.execute(this::saveProgress);
        }
        return wantedVersion;
    }

    /** Appends the progress at once, so that it is ahead of the change that follows. */
    void saveProgress() {
        saving = true;
        version++;
        all.changed(this);
        context.recorder.append(
                new Change.Progressed(clientId, born, progress()), () -> context.recorder.later(this::saveProgress));
    }

    boolean isSynced(long needed) {
        return needed <= syncedVersion;
    }

    /** A progress has come back from the journal: either this run's own, or a later one than the checkpoint's. */
    void progressed(Progress progress) {
        if (progress.version() > version) {
            restore(progress);
            all.changed(this);
            return;
        }
        syncedVersion = Math.max(syncedVersion, progress.version());
        if (syncedVersion == version) {
            saving = false;
            if (wantedVersion > version) {
                saveProgressSoon();
            }
        }
        pump();
    }

    private Progress progress() {
        return new Progress(version, backlog.cursor(), scan.place(), window.saved());
    }

    private void restore(Progress progress) {
        version = progress.version();
        syncedVersion = version;
        backlog.restart(progress.cursor());
        scan.restore(progress.scan(), subscriptions.all());
        window.restore(progress.flights());
    }

    byte[] encode() {
        BinaryWriter out = Changes.writer()
                .text(clientId)
                .text(owner)
                .int64(born)
                .int64(token)
                .varint(expirySeconds)
                .varint(leftAt)
                .varint(missed);
        Changes.writeAll(subscriptions.all(), out, Subscription::write);
        received.write(out);
        progress().write(out);
        return out.toBytes();
    }

    static Session decode(byte[] stored, Context context, Sessions all) {
        BinaryReader in = Changes.reader(stored);
        Session session = new Session(context, all, in.text(), in.text(), in.int64());
        session.token = in.int64();
        session.expirySeconds = in.varint();
        session.leftAt = in.varint();
        session.missed = in.varint();
        Changes.readAll(in, Subscription::read).forEach(session.subscriptions::put);
        session.received.read(in);
        session.restore(Progress.read(in));
        return session;
    }
}
