package io.tagwell.broker.session;

import static java.util.Objects.requireNonNull;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.config.HubSettings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session's messages between being taken and being acknowledged. A saved session's QoS 2 steps wait for the sync of its
 * progress: PUBLISH, so that a crash cannot forget a packet id that the client holds, and PUBREL, so that it cannot send
 * again what the client has let go of.
 */
final class Window {
    private static final int MAX_FLIGHTS = 1000;

    /** Past this many in all, as when a fleet's network has failed, each subscriber has only a few. */
    private static final int ALL_FLIGHTS = 100_000;

    private static final int FEW_FLIGHTS = 32;
    private static final int MAX_UNSENT_BYTES = 256 << 10;

    private final Context context;
    private final Session session;
    private final Retained retained;
    private final Map<Integer, Flight> flights = new LinkedHashMap<>(0);
    private final Deque<Flight> unsent = new ArrayDeque<>(0);
    private final Deque<Flight> unreleased = new ArrayDeque<>(0);
    private long unsentBytes;
    private int sent;
    private boolean loading;
    private int resending;

    Window(Context context, Session session, Retained retained) {
        this.context = context;
        this.session = session;
        this.retained = retained;
    }

    /** Whether a new message may follow. */
    boolean hasRoom(Connection to) {
        return resending == 0
                && flights.size()
                        < Math.min(context.flights < ALL_FLIGHTS ? MAX_FLIGHTS : FEW_FLIGHTS, to.receiveMaximum())
                && unsentBytes < MAX_UNSENT_BYTES
                && to.sender().isReady();
    }

    boolean isFree(long sequence) {
        return !flights.containsKey(Flight.packetIdOf(sequence));
    }

    void add(Flight flight, Connection to) {
        if (flight.terms.qos() > 0) {
            flights.put(flight.packetId(), flight);
            context.flights++;
        }
        if (flight.terms.qos() == 2) {
            flight.neededVersion = session.saveProgressSoon();
        }
        if (unsent.isEmpty() && session.isSynced(flight.neededVersion)) {
            send(flight, requireNonNull(flight.message), to);
        } else {
            unsent.add(flight);
            unsentBytes += requireNonNull(flight.message).heapBytes();
        }
    }

    /** Sends what no longer has to wait. */
    void flush(Connection to) {
        while (!unreleased.isEmpty() && session.isSynced(unreleased.peek().neededVersion)) {
            to.sender().answer(Step.PUBREL, unreleased.remove().packetId(), Reason.SUCCESS, "");
        }
        while (!unsent.isEmpty() && to.sender().isReady() && session.isSynced(unsent.peek().neededVersion)) {
            Flight flight = unsent.peek();
            Publication message = flight.message;
            if (flight.terms.qos() > 0 && sent >= to.receiveMaximum()) {
                return;
            }
            if (message == null) {
                reload(to);
                return;
            }
            unsent.remove();
            unsentBytes -= message.heapBytes();
            resending = Math.max(0, resending - 1);
            send(flight, message, to);
        }
    }

    private void send(Flight flight, Publication message, Connection to) {
        flight.message = null;
        if (!to.sender().deliver(message, flight)) {
            abandon(flight);
        } else if (flight.terms.qos() > 0) {
            flight.sent = true;
            sent++;
        }
    }

    /** The client may hold the id of a QoS 2 message that cannot be sent again, and only a PUBREL frees it. */
    private void abandon(Flight flight) {
        if (flight.terms.qos() == 2 && flight.duplicate) {
            release(flight);
        } else if (flight.terms.qos() > 0) {
            finish(flight);
        }
    }

    private void release(Flight flight) {
        flight.released = true;
        flight.neededVersion = session.saveProgressSoon();
        unreleased.add(flight);
    }

    private void finish(Flight flight) {
        flights.remove(flight.packetId());
        context.flights--;
        sent -= flight.sent ? 1 : 0;
        session.moved();
        if (flight.group != null) {
            flight.group.done(flight.sequence);
        }
    }

    /** Takes a PUBACK, PUBREC or PUBCOMP. One for no such flight may answer what a crash has made the broker forget. */
    void acknowledge(ClientPacket.Ack ack, Connection from) {
        Flight flight = flights.get(ack.packetId());
        if (flight == null && ack.step() == Step.PUBREC && !ack.failure()) {
            from.sender().answer(Step.PUBREL, ack.packetId(), Reason.PACKET_IDENTIFIER_NOT_FOUND, "");
        }
        if (flight == null || !(flight.sent || flight.released)) {
            return;
        }
        if (ack.step() == Step.PUBREC && flight.terms.qos() == 2) {
            if (flight.released) {
                return;
            } else if (ack.failure()) {
                finish(flight);
            } else {
                release(flight);
            }
        } else if (ack.step() == (flight.terms.qos() == 1 ? Step.PUBACK : Step.PUBCOMP)
                && (flight.terms.qos() == 1 || flight.released)) {
            if (!session.isSynced(flight.neededVersion)) {
                unreleased.remove(flight);
            }
            finish(flight);
        }
    }

    /** Queues again, in their order, all that the last connection left unfinished. */
    void resume() {
        context.flights += flights.size();
        for (Flight flight : flights.values()) {
            flight.duplicate = true;
            (flight.released ? unreleased : unsent).add(flight);
        }
        resending = unsent.size();
    }

    /** Keeps no payload for a client that is away, and gives shared messages back to their groups. */
    void pause() {
        context.flights -= flights.size();
        unsent.clear();
        unreleased.clear();
        unsentBytes = 0;
        sent = 0;
        resending = 0;
        for (Iterator<Flight> each = flights.values().iterator(); each.hasNext(); ) {
            Flight flight = each.next();
            flight.message = null;
            flight.sent = false;
            if (flight.group != null) {
                each.remove();
                flight.group.takeBack(flight.sequence);
            }
        }
    }

    private void reload(Connection to) {
        if (loading) {
            return;
        }
        loading = true;
        context.errands.add(() -> {
            List<Flight> wanted = List.copyOf(unsent).subList(0, resending);
            List<Retained.@Nullable Entry> entries = new ArrayList<>();
            wanted.forEach(
                    flight -> entries.add(flight.retainedTopic.isEmpty() ? null : retained.get(flight.retainedTopic)));
            HubSettings.Broker settings = context.settings;
            return () -> {
                List<@Nullable Publication> loaded = new ArrayList<>();
                for (long bytes = 0; loaded.size() < wanted.size() && bytes < MAX_UNSENT_BYTES; ) {
                    Publication message = load(wanted.get(loaded.size()), entries.get(loaded.size()), settings);
                    loaded.add(message);
                    bytes += message == null ? 0 : message.heapBytes();
                }
                return () -> reloaded(to, wanted, loaded);
            };
        });
    }

    private @Nullable Publication load(Flight flight, Retained.@Nullable Entry entry, HubSettings.Broker settings)
            throws IOException {
        if (flight.retainedTopic.isEmpty()) {
            return Retained.fromJournal(flight.sequence, context.storage, settings);
        }
        Publication message = entry == null ? null : Retained.load(entry, context.storage, settings);
        return message != null && message.sequence() == flight.sequence ? message : null;
    }

    private void reloaded(Connection to, List<Flight> wanted, List<@Nullable Publication> loaded) {
        loading = false;
        for (int i = 0; i < loaded.size() && session.isServedBy(to); i++) {
            Flight flight = wanted.get(i);
            Publication message = loaded.get(i);
            if (message != null && !message.isCommand()) {
                flight.message = context.payloads.share(message);
                unsentBytes += message.heapBytes();
                continue;
            }
            if (message == null && flight.retainedTopic.isEmpty()) {
                session.missed(1);
            }
            unsent.remove(flight);
            resending--;
            abandon(flight);
        }
        session.pump();
    }

    /** The journal must keep what follows this sequence, for sending again; but not what is up to {@code cut}. */
    long pin(long cut) {
        long pin = Backlog.NO_PIN;
        for (Flight flight : flights.values()) {
            if (!flight.released && flight.group == null && flight.retainedTopic.isEmpty() && flight.sequence > cut) {
                pin = Math.min(pin, flight.sequence - 1);
            }
        }
        return pin;
    }

    int size() {
        return flights.size();
    }

    List<Flight.Saved> saved() {
        return flights.values().stream()
                .filter(flight -> flight.group == null)
                .map(Flight::saved)
                .toList();
    }

    void restore(List<Flight.Saved> saved) {
        flights.clear();
        saved.stream().map(Flight::new).forEach(flight -> flights.put(flight.packetId(), flight));
    }
}
