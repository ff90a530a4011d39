package io.tagwell.engine.ingest;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.payload.DecodeContext;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.payload.PayloadDecoder;
import io.tagwell.engine.payload.Reading;
import io.tagwell.engine.payload.RefusedPayloadException;
import io.tagwell.engine.records.Barrier;
import io.tagwell.engine.records.Derivation;
import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.Fingerprint;
import io.tagwell.engine.records.Interruption;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.Refusal;
import io.tagwell.engine.records.Retirement;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.journal.Journal;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one way into the journal. Payloads are decoded on their senders' threads, side by side. Only the short step that
 * fixes their order, and with it what is late, runs under this object's lock.
 */
public final class Ingest {
    public static final String TOO_LARGE = "The message is past the limit of 16 MiB";

    private static final int OVERSIZED_START_BYTES = 4096;
    private static final Outcome UNHEARD = new Outcome() {
        @Override
        public void stored() {}

        @Override
        public void refused(String reason) {}

        @Override
        public void failed(IOException cause) {}
    };

    /** What has been handed to the journal since the start. */
    public record Counts(long messages, long samples, long refusals, long messagesPastSeriesLimit) {}

    private final SeriesDictionary dictionary;
    private final Router router;
    private final Admission admission;
    private final Appender appender;
    private final LargeMessages largeMessages = new LargeMessages();
    private final Events events;
    private final Clock clock;

    private volatile DecoderRules rules;
    private volatile boolean sparkplugCommands;
    private HubSettings.IngestRules settings = HubSettings.DEFAULTS.ingest();
    private Sampler sampler;
    private Silences silences = new Silences();
    private long messages;
    private long samples;
    private long refusals;
    private long messagesPastSeriesLimit;

    public Ingest(
            Journal<JournalRecord> journal,
            SeriesDictionary dictionary,
            Router router,
            Admission admission,
            Events events,
            Clock clock) {
        this.dictionary = dictionary;
        this.router = router;
        this.admission = admission;
        this.appender = new Appender(journal, admission, events);
        this.events = events;
        this.clock = clock;
        rules = new DecoderRules(settings);
        sampler = new Sampler(dictionary, events);
    }

    public Inlet inlet(Origin origin) {
        return new Inlet(this, origin, false);
    }

    /** An inlet whose messages may use the disk reserve: for the few that tell devices to hold their data. */
    public Inlet reserveInlet(Origin origin) {
        return new Inlet(this, origin, true);
    }

    /** Whether a destination may pass on the Sparkplug command that arrived at this time. */
    public boolean forwardsSparkplugCommand(byte[] payload, long arrivalMicros) {
        return SparkplugCommands.forwards(payload, Micros.of(clock.instant()) - arrivalMicros, sparkplugCommands);
    }

    public void allowSparkplugCommands(boolean allowed) {
        sparkplugCommands = allowed;
    }

    LargeMessages largeMessages() {
        return largeMessages;
    }

    public Admission admission() {
        return admission;
    }

    public synchronized Counts counts() {
        return new Counts(messages, samples, refusals, messagesPastSeriesLimit);
    }

    /** Silences count from now, so neither a restart nor a new rule makes anything stale at once. */
    public synchronized void configure(HubSettings.IngestRules changed) {
        if (changed.equals(settings)) {
            return;
        }
        settings = changed;
        rules = new DecoderRules(changed);
        silences = new Silences();
        if (rules.anyStaleAfter()) {
            dictionary
                    .topics(TopicFilter.parse("#"), "")
                    .forEach(topic -> heard(topic, rules.staleAfter(topic.name())));
        }
    }

    Inlet.Decoded decode(Inlet inlet, Message message, Envelope envelope) {
        long now = Micros.of(clock.instant());
        boolean decoded = inlet.origin().bringsData() && !SparkplugTopics.isCommand(message.topic());
        DecoderRule rule = rules.of(message.topic());
        boolean builtIn = DecoderRule.BUILT_IN_FORMATS.contains(rule.format());
        List<Reading> readings;
        try {
            check(inlet.origin(), message);
            readings = decoded && builtIn
                    ? PayloadDecoder.decode(message.topic(), message.payload(), now, rule, new Context(message.topic()))
                    : List.of();
        } catch (RefusedPayloadException e) {
            return outcome -> refuse(inlet, message, message.payload().length, String.valueOf(e.getMessage()), outcome);
        }
        long fingerprint = decoded ? Fingerprint.of(message.payload()) : 0;
        String decoder = decoded && !builtIn && message.payload().length > 0 ? rule.format() : "";
        return outcome -> {
            synchronized (this) {
                if (isAdmitted(
                        inlet, inlet.usesReserve() ? admission.obstacleToReserve() : admission.obstacle(), outcome)) {
                    Topic topic = dictionary.obtainTopic(message.topic());
                    boolean repeat = decoded && topic != null && sampler.repeats(topic, fingerprint);
                    if (repeat && message.retained() && inlet.origin().kind() == Origin.Kind.SOURCE) {
                        // A broker sends its retained messages again on each subscribe.
                        appender.append(inlet, List.of(new Barrier()), null, outcome);
                    } else {
                        store(inlet, message, envelope, topic, readings, rule, decoder, now, outcome);
                    }
                }
            }
        };
    }

    private void check(Origin origin, Message message) throws RefusedPayloadException {
        Optional<String> fault = Topics.fault(message.topic());
        if (fault.isPresent()) {
            throw new RefusedPayloadException("Not a topic: " + fault.get());
        }
        if (message.topic().startsWith("$")) {
            throw new RefusedPayloadException("Topics that start with $ are a broker's own");
        }
        if (origin.kind() != Origin.Kind.BROKER && Namespace.isErrors(message.topic())) {
            throw new RefusedPayloadException("Only the built-in broker publishes under _errors");
        }
        if (message.payload().length > Message.MAX_PAYLOAD_BYTES) {
            throw new RefusedPayloadException(TOO_LARGE);
        }
        SparkplugCommands.check(origin, message, sparkplugCommands);
    }

    private void store(
            Inlet inlet,
            Message message,
            Envelope envelope,
            @Nullable Topic topic,
            List<Reading> readings,
            DecoderRule rule,
            String decoder,
            long now,
            Outcome outcome) {
        Map<String, List<Reading>> below = Map.of();
        List<Reading> own = readings;
        if (rule.topicFromId()) {
            below = readings.stream()
                    .collect(Collectors.groupingBy(Reading::topic, LinkedHashMap::new, Collectors.toList()));
            own = Objects.requireNonNullElse(below.remove(message.topic()), List.of());
        }
        List<JournalRecord> records = new ArrayList<>(1);
        Samples ownSamples = sampler.sample(topic, own, null, now);
        records.add(new StoredMessage(
                topic == null ? 0 : topic.id(), message, inlet.origin(), now, decoder, ownSamples, envelope));
        sampled(topic, ownSamples, rule.staleAfter(), now, records);
        below.forEach((name, theirs) -> addDerived(name, theirs, null, null, rule.staleAfter(), now, records));
        Certificates.add(message, dictionary, now, records);
        messages++;
        addLeftOut(inlet.origin(), message.topic(), message.payload(), now, records);
        appender.append(inlet, records, null, outcome);
    }

    private void addDerived(
            String name,
            List<Reading> readings,
            @Nullable List<DecodedSamples.Kind> timings,
            @Nullable Derivation source,
            @Nullable Duration staleAfter,
            long now,
            List<JournalRecord> records) {
        Topic topic = dictionary.obtainTopic(name);
        Samples derived = sampler.sample(topic, readings, timings, now);
        if (topic != null && derived.size() > 0) {
            records.add(new DerivedSamples(topic.id(), name, now, derived, source));
            sampled(topic, derived, staleAfter, now, records);
        }
    }

    private void sampled(
            @Nullable Topic topic,
            Samples added,
            @Nullable Duration staleAfter,
            long now,
            List<JournalRecord> records) {
        samples += added.size();
        if (topic != null && added.size() > 0) {
            heard(topic, staleAfter);
            addMarkers(topic, sampler.takeUncertainMarkers(now), now, records);
        }
    }

    private static void addMarkers(Topic topic, Samples markers, long now, List<JournalRecord> records) {
        if (markers.size() > 0) {
            records.add(new DerivedSamples(topic.id(), topic.name(), now, markers, null));
        }
    }

    private void heard(Topic topic, @Nullable Duration staleAfter) {
        if (staleAfter != null) {
            silences.heard(topic, staleAfter, System.nanoTime());
        }
    }

    private void addLeftOut(Origin origin, String topic, byte[] payload, long now, List<JournalRecord> records) {
        int leftOut = sampler.takeFieldsLeftOut();
        if (leftOut > 0) {
            String limit = dictionary.full()
                    ? "the hub's limit of " + dictionary.seriesCount() + " series, which its heap sets"
                    : "the limit of 100,000 fields a topic";
            String reason = leftOut + " new fields are past " + limit
                    + ". The message is forwarded, and its known fields are stored.";
            messagesPastSeriesLimit++;
            events.warn(Events.HUB, "Fields are not stored: they are past " + limit + ". See the reject feed.");
            records.add(new Refusal(topic, origin, now, reason, payload, payload.length));
        }
    }

    void refuse(Inlet inlet, Message message, long payloadBytes, String reason, Outcome outcome) {
        refuse(inlet, admission.obstacle(), refusal(inlet.origin(), message, payloadBytes, reason), outcome);
    }

    void refuseStored(Inlet inlet, Origin origin, Message message, String reason, Outcome outcome) {
        Refusal refusal = refusal(origin, message, message.payload().length, reason);
        refuse(inlet, admission.obstacleToReserve(), refusal, outcome);
    }

    private Refusal refusal(Origin origin, Message message, long payloadBytes, String reason) {
        byte[] payload = message.payload();
        byte[] kept = payloadBytes > Message.MAX_PAYLOAD_BYTES
                ? Arrays.copyOf(payload, Math.min(payload.length, OVERSIZED_START_BYTES))
                : payload;
        return new Refusal(message.topic(), origin, Micros.of(clock.instant()), reason, kept, payloadBytes);
    }

    private synchronized void refuse(Inlet inlet, Optional<String> obstacle, Refusal refusal, Outcome outcome) {
        if (isAdmitted(inlet, obstacle, outcome)) {
            refusals++;
            appender.append(inlet, List.of(refusal), refusal.reason(), outcome);
        }
    }

    synchronized void derive(
            Inlet inlet, DecodedSamples decoded, @Nullable Derivation source, Derivation done, Outcome outcome) {
        if (!isAdmitted(inlet, admission.obstacleToReserve(), outcome)) {
            return;
        }
        long now = Micros.of(clock.instant());
        List<JournalRecord> records = new ArrayList<>();
        int part = 0;
        for (DecodedSamples.OfTopic each : decoded.topics()) {
            Derivation named = source == null ? null : new Derivation(source.format(), source.sequence(), part++);
            if (named == null || named.isAfter(done)) {
                addDerived(
                        each.topic(),
                        each.readings(),
                        each.kinds(),
                        named,
                        rules.of(each.topic()).staleAfter(),
                        now,
                        records);
                addLeftOut(inlet.origin(), each.topic(), new byte[0], now, records);
            }
        }
        if (records.isEmpty()) {
            outcome.stored();
        } else {
            appender.append(inlet, records, null, outcome);
        }
    }

    synchronized void mark(Inlet inlet, JournalRecord record, Outcome outcome) {
        if (isAdmitted(inlet, admission.obstacleToReserve(), outcome)) {
            appender.append(inlet, List.of(record), null, outcome);
        }
    }

    synchronized void interrupt(Inlet inlet, boolean restart, Outcome outcome) {
        if (isAdmitted(inlet, admission.obstacleToReserve(), outcome)) {
            appender.append(
                    inlet,
                    List.of(new Interruption(inlet.origin(), Micros.of(clock.instant()), restart)),
                    null,
                    outcome);
        }
    }

    synchronized void retire(Inlet inlet, String format, String device, Outcome outcome) {
        if (isAdmitted(inlet, admission.obstacleToReserve(), outcome)) {
            long now = Micros.of(clock.instant());
            List<JournalRecord> records = new ArrayList<>(List.of(new Retirement(format, device, now)));
            if (format.equalsIgnoreCase(SparkplugSettings.FORMAT)) {
                Certificates.withdraw(device, dictionary, now, records);
            }
            appender.append(inlet, records, null, outcome);
        }
    }

    private static boolean isAdmitted(Inlet inlet, Optional<String> obstacle, Outcome outcome) {
        obstacle.ifPresent(reason -> inlet.fail(new IOException(reason)));
        IOException failure = inlet.failure();
        if (failure != null) {
            outcome.failed(failure);
        }
        return failure == null;
    }

    /** Marks silent topics stale, and lets messages in again after a failed commit. Call it a few times a second. */
    public void tick() throws IOException {
        boolean recovering = admission.hasWriteFailure() && appender.isIdle();
        if (recovering) {
            router.awaitTail();
        }
        synchronized (this) {
            if (admission.obstacle().isPresent()) {
                silences.restart(System.nanoTime());
            }
            if (recovering && appender.isIdle()) {
                sampler = new Sampler(dictionary, events);
                admission.setWriteFailure(null);
            }
            long now = Micros.of(clock.instant());
            List<JournalRecord> records = new ArrayList<>();
            silences.takeDue(System.nanoTime())
                    .forEach(topic -> addMarkers(topic, sampler.staleMarkers(topic, now), now, records));
            if (!records.isEmpty()) {
                appender.append(inlet(Origin.REST), records, null, UNHEARD);
            }
        }
    }

    private final class Context implements DecodeContext {
        private final String topic;

        Context(String topic) {
            this.topic = topic;
        }

        @Override
        public boolean hasHeldNumber(String field) {
            synchronized (Ingest.this) {
                return sampler.hasHeldNumber(topic, field);
            }
        }

        @Override
        public void notice(String message) {
            events.warn(topic, message);
        }
    }
}
