package io.tagwell.broker.session;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.broker.BrokerStatus;
import io.tagwell.engine.config.HubSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What operators see of the sessions. A list is taken on the loop, and finished off it, since counting reads the journal. */
public final class Reports {
    /** The rest of a report, for the caller's thread. */
    public interface Unfinished<T> {
        T finish() throws IOException;
    }

    private final Context context;
    private final Sessions sessions;
    private final Lobby lobby;

    Reports(Context context, Sessions sessions, Lobby lobby) {
        this.context = context;
        this.sessions = sessions;
        this.lobby = lobby;
    }

    public BrokerStatus.Load load() {
        return new BrokerStatus.Load(
                lobby.connections().size(),
                context.limits().maxClients(),
                lobby.sessionsAway(),
                sessions.retained.count(),
                sessions.retained.bytes(),
                context.counts());
    }

    public Unfinished<BrokerControl.Page<BrokerControl.Client>> clients(BrokerControl.Query query) {
        return page(query, session -> session.connection() != null, session -> {
            Connection connection = requireNonNull(session.connection());
            BrokerControl.Owner owner = ownerOf(session);
            String address = connection.address();
            Duration expiry = Duration.ofSeconds(session.expirySeconds);
            List<String> filters = filtersOf(session);
            return waiting -> new BrokerControl.Client(
                    session.clientId,
                    owner,
                    address,
                    connection.protocol().label(),
                    connection.since(),
                    expiry,
                    filters,
                    waiting);
        });
    }

    public Unfinished<BrokerControl.Page<BrokerControl.SessionAway>> sessionsAway(BrokerControl.Query query) {
        return page(
                query,
                session -> session.connection() == null && session.leftAt != Session.OPEN && !session.ending,
                session -> {
                    BrokerControl.Owner owner = ownerOf(session);
                    Instant since = Instant.ofEpochMilli(session.leftAt);
                    Instant expires = Instant.ofEpochMilli(session.expiresAt());
                    List<String> filters = filtersOf(session);
                    long missed = session.missed();
                    return waiting -> new BrokerControl.SessionAway(
                            session.clientId, owner, since, expires, filters, waiting, missed);
                });
    }

    public Unfinished<Optional<Message>> retained(String topic) {
        Retained.Entry entry = sessions.retained.get(topic);
        HubSettings.Broker settings = context.settings;
        return () -> Optional.ofNullable(entry == null ? null : Retained.load(entry, context.storage, settings))
                .filter(found -> !found.hasExpired(context.clock))
                .map(found -> new Message(topic, found.payload(), Qos.of(found.qos()), true));
    }

    private <T> Unfinished<BrokerControl.Page<T>> page(
            BrokerControl.Query query, Predicate<Session> listed, Function<Session, LongFunction<T>> row) {
        String search = query.search().toLowerCase(Locale.ROOT);
        List<Session> matching = sessions.all().stream()
                .filter(listed)
                .filter(session -> search.isEmpty() || matches(session, search))
                .toList();
        List<Unfinished<T>> rows = matching.stream()
                .filter(session -> session.clientId.compareTo(query.after()) > 0)
                .sorted(Comparator.comparing(session -> session.clientId))
                .limit(query.limit())
                .map(session -> withWaiting(session, row.apply(session)))
                .toList();
        return () -> {
            List<T> finished = new ArrayList<>();
            for (Unfinished<T> each : rows) {
                finished.add(each.finish());
            }
            return new BrokerControl.Page<>(finished, matching.size());
        };
    }

    private <T> Unfinished<T> withWaiting(Session session, LongFunction<T> row) {
        long after = session.backlog.pin();
        long through = context.position;
        List<TopicFilter> filters = session.filters();
        int inFlight = session.window.size();
        Predicate<String> readable = context.access
                .find(session.owner)
                .<Predicate<String>>map(principal -> principal.rights(session.clientId)::mayReceive)
                .orElse(topic -> false);
        return () -> row.apply(inFlight + context.storage.count(after, through, new AnyOf(filters).and(readable)));
    }

    private boolean matches(Session session, String search) {
        BrokerControl.Owner owner = ownerOf(session);
        return Stream.of(session.clientId, owner.apiClient())
                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(search));
    }

    private BrokerControl.Owner ownerOf(Session session) {
        return context.access
                .find(session.owner)
                .map(principal -> new BrokerControl.Owner(principal.name(), principal.workspace()))
                .orElse(new BrokerControl.Owner("unknown", null));
    }

    private static List<String> filtersOf(Session session) {
        return session.subscriptions.all().stream().map(Subscription::text).toList();
    }
}
