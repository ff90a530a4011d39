package io.tagwell.plugin.mqtt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.ReasonCode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Which filters the broker's session holds. MQTT cannot ask, so the source remembers: it then subscribes only to what
 * is missing, which spares it the retained messages, and removes filters that were dropped while it was stopped.
 *
 * <p>Doubt is written down before each step and certainty after it, so that a crash costs at most a second subscribe.
 * The stored text is lines: the format's version, the session's name, and for each filter its QoS or {@code ?}, a
 * space and the filter.
 */
final class KeptSession {
    private static final String KEY = "session";
    private static final String FORMAT = "1";
    private static final char IN_DOUBT = '?';

    private final PluginState state;
    private final String name;
    private final boolean kept;
    private final Map<String, Character> held = new LinkedHashMap<>();
    private boolean retired;

    private KeptSession(PluginState state, ConnectOptions options) {
        this.state = state;
        this.name = options.toString();
        this.kept = !options.cleanSession();
    }

    static KeptSession load(PluginState state, ConnectOptions options) throws IOException, SetupException {
        KeptSession session = new KeptSession(state, options);
        Optional<byte[]> stored = state.get(KEY);
        if (stored.isPresent()) {
            String[] lines = new String(stored.get(), UTF_8).split("\n");
            if (!lines[0].equals(FORMAT)) {
                throw new SetupException("A newer MQTT plugin saved this source's state: deploy that version again");
            }
            for (int i = 2; i < lines.length && lines[1].equals(session.name); i++) {
                session.held.put(lines[i].substring(2), lines[i].charAt(0));
            }
        }
        return session;
    }

    /** A login may start an empty session. If its answer is lost, the next would call that session present. */
    synchronized void beforeLogin() throws IOException {
        if (!held.isEmpty()) {
            Map<String, Character> doubted = new LinkedHashMap<>(held);
            doubted.replaceAll((filter, qos) -> IN_DOUBT);
            save(doubted);
        }
    }

    /** Under MQTT 3.1 a session that is present is not reported, so its filters stay in doubt and are not forgotten. */
    synchronized void loggedIn(boolean sessionPresent) {
        if (!kept) {
            held.clear();
        } else if (!sessionPresent) {
            held.replaceAll((filter, qos) -> IN_DOUBT);
        }
    }

    /** Makes the session hold these filters and no others. It asks again for those that were refused before. */
    Grants holdOnly(List<SourceFilter> filters, MqttConnection connection)
            throws IOException, UnavailableException, InterruptedException {
        List<SourceFilter> missing;
        synchronized (this) {
            missing = filters.stream()
                    .filter(filter -> !retired && !Objects.equals(held.get(filter.text()), digit(filter.qos())))
                    .toList();
            missing.forEach(filter -> held.put(filter.text(), IN_DOUBT));
            save(held);
        }
        Grants grants = Grants.request(connection, missing);
        synchronized (this) {
            grants.answers().forEach((filter, answer) -> {
                if (!answer.refused() && !retired) {
                    held.put(filter.text(), digit(filter.qos()));
                }
            });
            if (!missing.isEmpty()) {
                save(held);
            }
        }
        // After subscribing, so that a topic which moves from one filter to another is never uncovered.
        dropAllBut(filters, connection);
        return grants;
    }

    /** Unsubscribes from all but these, and subscribes to nothing from now on. */
    void retire(List<SourceFilter> stillWanted, MqttConnection connection)
            throws IOException, UnavailableException, InterruptedException {
        synchronized (this) {
            retired = true;
        }
        dropAllBut(stillWanted, connection);
    }

    private void dropAllBut(List<SourceFilter> wanted, MqttConnection connection)
            throws IOException, UnavailableException, InterruptedException {
        Set<String> leftovers;
        synchronized (this) {
            leftovers = new LinkedHashSet<>(held.keySet());
            wanted.forEach(filter -> leftovers.remove(filter.text()));
            if (!kept || leftovers.isEmpty()) {
                return;
            }
            leftovers.forEach(filter -> held.put(filter, IN_DOUBT));
            save(held);
        }
        Map<String, CompletableFuture<ReasonCode>> pending = new LinkedHashMap<>();
        leftovers.forEach(filter -> pending.put(filter, connection.unsubscribe(filter)));
        for (Map.Entry<String, CompletableFuture<ReasonCode>> request : pending.entrySet()) {
            if (connection
                    .await(request.getValue(), "unsubscribing from '" + request.getKey() + "'")
                    .refused()) {
                leftovers.remove(request.getKey());
            }
        }
        synchronized (this) {
            held.keySet().removeAll(leftovers);
            save(held);
        }
    }

    private void save(Map<String, Character> filters) throws IOException {
        if (!kept) {
            state.remove(KEY);
            return;
        }
        StringBuilder text = new StringBuilder(FORMAT + "\n" + name + "\n");
        filters.forEach(
                (filter, qos) -> text.append(qos).append(' ').append(filter).append('\n'));
        state.put(KEY, text.toString().getBytes(UTF_8));
    }

    private static char digit(Qos qos) {
        return Character.forDigit(qos.level(), 10);
    }
}
