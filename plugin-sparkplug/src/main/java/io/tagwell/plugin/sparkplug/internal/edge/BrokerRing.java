package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A node's brokers, each tried in its turn. */
final class BrokerRing {
    /** A connection, and the number in its will. */
    record Stay(Uplink link, int bdSeq) {}

    private final Settings settings;
    private final PluginContext context;
    private final Map<String, Integer> turns;
    private final List<Uplink.Broker> brokers;

    /** @param turns by record id, the broker to try next */
    BrokerRing(Settings settings, PluginContext context, Map<String, Integer> turns) {
        this.settings = settings;
        this.context = context;
        this.turns = turns;
        brokers = EdgeSettings.brokers(settings).stream()
                .<Uplink.Broker>map(broker -> broker.builtIn()
                        ? new OwnBroker(settings, context.builtInBroker())
                        : new RemoteBroker(broker, settings, context))
                .toList();
    }

    boolean hasChoice() {
        return brokers.size() > 1;
    }

    /**
     * Connects to the next broker that answers.
     *
     * @param inboxes gives each attempt a listener of its own
     */
    Stay connect(Supplier<Consumer<Message>> inboxes) throws Exception {
        List<Exception> failures = new ArrayList<>();
        while (failures.size() < brokers.size()) {
            int turn = turns.getOrDefault(context.id(), 0) % brokers.size();
            turns.put(context.id(), turn + 1);
            BdSeq bdSeq = BdSeq.next(settings, context);
            try {
                return new Stay(brokers.get(turn).connect(bdSeq, inboxes.get()), bdSeq.value());
            } catch (SetupException | UnavailableException e) {
                failures.add(e);
            }
        }
        if (!hasChoice()) {
            throw failures.get(0);
        }
        String all = "No broker can be used. "
                + failures.stream().map(Exception::getMessage).collect(Collectors.joining("; "));
        throw failures.stream().allMatch(SetupException.class::isInstance)
                ? new SetupException(all)
                : new UnavailableException(all);
    }

    /** The next node of this record begins with the first broker. */
    void reset() {
        turns.remove(context.id());
    }
}
