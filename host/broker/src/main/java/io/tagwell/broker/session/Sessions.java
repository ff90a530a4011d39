package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every session, shared group, will and retained message, and what each record of the journal does to them. */
final class Sessions {
    private static final String SESSION = "session/";
    private static final String GROUP = "group/";

    final Retained retained;
    final Wills wills;

    private final Context context;
    private final Map<String, Session> byClientId = new HashMap<>();
    private final Map<String, SharedGroup> groups = new HashMap<>();
    private final List<Session> changedSessions = new ArrayList<>();
    private final Set<String> changedGroups = new HashSet<>();
    private final List<Session> advanced = new ArrayList<>();

    Sessions(Context context) {
        this.context = context;
        retained = new Retained(context);
        wills = new Wills(context);
    }

    /**
     * Loads the checkpoint, and applies the journal after it. Changes go first, since a session's last progress may speak
     * of an earlier place than its own record has; messages then find out which sessions are behind.
     */
    void recover() throws IOException {
        BrokerStorage storage = context.storage;
        long checkpointed = storage.checkpointed();
        long tail = storage.tail();
        context.position = checkpointed;
        retained.recover();
        wills.recover();
        for (String key : storage.keys(SESSION)) {
            Session session = Session.decode(storage.get(key).orElseThrow(), context, this);
            byClientId.put(session.clientId, session);
            session.subscriptions.all().stream()
                    .filter(Subscription::isShared)
                    .forEach(shared -> join(session, shared, checkpointed));
        }
        for (SharedGroup group : groups.values()) {
            storage.get(GROUP + group.name)
                    .ifPresent(stored -> group.backlog.restart(Backlog.Cursor.read(Changes.reader(stored))));
        }
        storage.replay(checkpointed, tail, entry -> {
            if (entry.record() instanceof StoredMessage message) {
                noteReceived(message);
            } else if (entry.record() instanceof StateChange change) {
                apply(entry.sequence(), Changes.decode(change.body()));
            }
        });
        storage.replay(checkpointed, tail, entry -> {
            if (entry.record() instanceof StoredMessage message) {
                publish(entry.sequence(), message);
            }
        });
        context.position = tail;
        advanced.forEach(session -> session.advanced = false);
        advanced.clear();
    }

    @Nullable
    Session get(String clientId) {
        return byClientId.get(clientId);
    }

    Collection<Session> all() {
        return byClientId.values();
    }

    void noteReceived(StoredMessage message) {
        Session sender = message.envelope().packetId() == 0
                ? null
                : byClientId.get(message.origin().id());
        if (sender != null) {
            sender.received.take(
                    message.envelope().packetId(),
                    message.topic(),
                    message.message().payload());
            changed(sender);
        }
    }

    void publish(long sequence, StoredMessage stored) {
        List<Backlog> matching = context.listening.match(stored.topic());
        boolean retain = Publication.isRetained(stored, context.settings);
        if (retain || !matching.isEmpty()) {
            Publication message = Publication.of(sequence, stored, context.settings);
            if (retain) {
                retained.keep(message);
            }
            for (Backlog backlog : matching) {
                backlog.offer(message);
            }
        }
    }

    void apply(long sequence, Change change) {
        Session session = byClientId.get(change.clientId());
        if (change instanceof Change.Opened opened) {
            open(sequence, opened, session);
        } else if (change instanceof Change.WillDone) {
            wills.remove(change.token());
        } else if (change instanceof Change.Progressed progressed) {
            if (session != null && session.born == change.token()) {
                session.progressed(progressed.progress());
            }
        } else if (session != null && session.token == change.token()) {
            changed(session);
            applyTo(session, sequence, change);
        }
    }

    private void applyTo(Session session, long sequence, Change change) {
        if (change instanceof Change.Left left && session.leftAt == Session.OPEN) {
            leave(session, left);
        } else if (change instanceof Change.Ended ended) {
            end(session, ended.at());
        } else if (change instanceof Change.Released released) {
            session.received.release(released.packetId());
        } else if (change instanceof Change.Subscribed subscribed) {
            for (Subscription asked : subscribed.subscriptions()) {
                session.subscribe(asked.appliedAt(sequence, session.subscriptions.get(asked.text())));
                if (asked.isShared() && !session.groups.containsKey(asked.text())) {
                    join(session, asked, sequence);
                }
            }
        } else if (change instanceof Change.Unsubscribed unsubscribed) {
            for (String filter : unsubscribed.filters()) {
                leaveGroup(session, session.groups.remove(filter));
                session.unsubscribe(filter);
            }
        }
    }

    private void open(long sequence, Change.Opened opened, @Nullable Session before) {
        Session session = before;
        if (before != null) {
            if (before.leftAt == Session.OPEN) {
                wills.connectionLost(before.token, opened.at());
            }
            boolean resumes = !opened.cleanStart()
                    && before.isSaved()
                    && before.owner.equals(opened.owner())
                    && before.expiresAt() > opened.at();
            if (resumes) {
                wills.resumed(before.token, opened.at());
            } else {
                end(before, opened.at());
                session = null;
            }
        }
        if (session == null) {
            session = new Session(context, this, opened.clientId(), opened.owner(), opened.token());
            session.backlog.restart(new Backlog.Cursor(sequence, false));
            byClientId.put(session.clientId, session);
        }
        session.token = opened.token();
        session.expirySeconds = opened.expirySeconds();
        session.leftAt = Session.OPEN;
        session.ending = false;
        wills.declare(opened);
        changed(session);
    }

    private void leave(Session session, Change.Left left) {
        session.leftAt = left.at();
        session.expirySeconds = left.expirySeconds();
        if (left.withWill()) {
            wills.connectionLost(left.token(), left.at());
        } else {
            wills.remove(left.token());
        }
        if (!session.isSaved()) {
            end(session, left.at());
        }
    }

    private void end(Session session, long at) {
        wills.bringForward(session.token, at);
        session.groups.values().forEach(group -> leaveGroup(session, group));
        session.backlog.close();
        session.subscriptions.close();
        byClientId.remove(session.clientId);
        changed(session);
    }

    private void join(Session session, Subscription shared, long sequence) {
        SharedGroup group = groups.get(shared.groupName());
        if (group == null) {
            group = new SharedGroup(context, this, shared);
            group.backlog.restart(new Backlog.Cursor(sequence, false));
            groups.put(group.name, group);
            changed(group);
        }
        group.join(session);
        session.groups.put(shared.text(), group);
        if (session.connection() != null) {
            group.arrive(session, sequence);
        }
    }

    private void leaveGroup(Session session, @Nullable SharedGroup group) {
        if (group != null && !group.leave(session)) {
            group.backlog.close();
            groups.remove(group.name);
            changed(group);
        }
    }

    void changed(Session session) {
        if (!session.changed) {
            session.changed = true;
            changedSessions.add(session);
        }
    }

    void changed(SharedGroup group) {
        changedGroups.add(group.name);
    }

    /** A saved session's delivery has moved. The journal hears of it soon, so that a crash repeats little. */
    void advanced(Session session) {
        changed(session);
        if (!session.advanced && session.connection() != null) {
            session.advanced = true;
            advanced.add(session);
        }
    }

    void saveAdvanced() {
        List<Session> due = List.copyOf(advanced);
        advanced.clear();
        for (Session session : due) {
            if (session.connection() != null) {
                session.saveProgressSoon();
            }
            session.advanced = false;
        }
    }

    /** Lets the rights of this moment decide about messages that waited for a member. */
    void pumpGroups() {
        groups.values().forEach(SharedGroup::pump);
    }

    /** What the journal must keep from before the present position: the matches of some filters, after a sequence. */
    record Hold(long after, List<TopicFilter> filters) {}

    /** Cuts what lags too far, and tells what the rest needs. */
    Hold hold() {
        List<TopicFilter> filters = new ArrayList<>();
        long cut = Math.min(context.storage.cutThrough(), context.position);
        long pin = context.position;
        for (Session session : byClientId.values()) {
            session.backlog.cut(cut, session::missed);
            long own = session.pin(cut);
            if (own != Backlog.NO_PIN) {
                pin = Math.min(pin, own);
                session.subscriptions.own().forEach(subscription -> filters.add(subscription.filter()));
            }
        }
        for (SharedGroup group : groups.values()) {
            group.backlog.cut(cut, group::missed);
            long own = group.pin(cut);
            if (own != Backlog.NO_PIN) {
                pin = Math.min(pin, own);
                filters.addAll(group.filters());
            }
        }
        return new Hold(pin, filters);
    }

    /** The stored form of what has changed since the last call, but for retained messages. Null stands for "gone". */
    void takeChanged(Map<String, byte @Nullable []> into) {
        for (Session changed : changedSessions) {
            changed.changed = false;
            Session now = byClientId.get(changed.clientId);
            into.put(SESSION + changed.clientId, now == null ? null : now.encode());
        }
        for (String name : changedGroups) {
            SharedGroup now = groups.get(name);
            into.put(GROUP + name, now == null ? null : now.encode());
        }
        changedSessions.clear();
        changedGroups.clear();
        wills.takeChanged(into);
    }
}
