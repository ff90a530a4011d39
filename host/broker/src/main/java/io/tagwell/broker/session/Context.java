package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.engine.access.Access;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.routing.FilterIndex;
import java.time.Clock;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What all parts of the broker share. Only the loop uses it, but for its final fields. */
final class Context {
    static final String SUBJECT = "broker";

    final BrokerStorage storage;
    final Access access;
    final Events events;
    final Clock clock;
    final Executor loop;
    final Errands errands;
    final Recorder recorder;
    final LargeDecoding decoding;
    final LargePayloads payloads = new LargePayloads();

    // Apart, so that a flood of one kind refuses nothing of another.
    final MemoryPool subscriptionMemory;
    final MemoryPool willMemory;
    final MemoryPool aliasMemory;

    /** The backlogs that follow the tail, by their filters. */
    final FilterIndex<Backlog> listening = new FilterIndex<>();

    HubSettings.Broker settings;

    /** Every record up to this sequence has been applied. */
    long position;

    /** The size of the messages that backlogs hold in memory, each counted once for each backlog. */
    long queuedBytes;

    /** The unacknowledged messages of all connected subscribers. */
    int flights;

    private final long[] counts = new long[BrokerCounter.values().length];

    Context(
            Exchange.Services services,
            HubSettings.Broker settings,
            Executor loop,
            Executor readers,
            Executor decoder) {
        storage = services.storage();
        access = services.access();
        events = services.events();
        clock = services.clock();
        this.settings = settings;
        this.loop = loop;
        errands = new Errands(loop, readers, events);
        recorder = new Recorder(storage, loop);
        decoding = new LargeDecoding(loop, decoder);
        subscriptionMemory = new MemoryPool("subscriptions", services.heapBytes() / 4);
        willMemory = new MemoryPool("wills", services.heapBytes() / 16);
        aliasMemory = new MemoryPool("topic aliases", services.heapBytes() / 16);
    }

    HubSettings.BrokerLimits limits() {
        return settings.limits();
    }

    void count(BrokerCounter counter, long more) {
        counts[counter.ordinal()] += more;
        storage.counted(counter, more);
    }

    /** Counts and logs a limit that is reached. Each counter has its own subject, so one's flood hides no other. */
    void report(BrokerCounter counter, String message) {
        count(counter, 1);
        events.warn(SUBJECT + " " + counter.name().toLowerCase(Locale.ROOT).replace('_', ' '), message);
    }

    Map<BrokerCounter, Long> counts() {
        Map<BrokerCounter, Long> all = new EnumMap<>(BrokerCounter.class);
        for (BrokerCounter counter : BrokerCounter.values()) {
            all.put(counter, counts[counter.ordinal()]);
        }
        return all;
    }

    /** The limit that a topic or filter is past, or null. */
    @Nullable
    String pastTopicLimit(String topic) {
        HubSettings.BrokerLimits limits = limits();
        if (topic.length() > limits.maxTopicBytes() / 3 && topic.getBytes(UTF_8).length > limits.maxTopicBytes()) {
            return "The topic is longer than Broker:Limits:MaxTopicBytes, " + limits.maxTopicBytes();
        }
        if (topic.length() >= limits.maxTopicLevels()
                && topic.chars().filter(c -> c == '/').count() >= limits.maxTopicLevels()) {
            return "The topic has more levels than Broker:Limits:MaxTopicLevels, " + limits.maxTopicLevels();
        }
        return null;
    }

    /** A client ID as it appears in events: quoted, and of a bounded length. */
    static String quoted(String text) {
        return "'" + (text.length() > 200 ? text.substring(0, 200) + "…" : text) + "'";
    }
}
