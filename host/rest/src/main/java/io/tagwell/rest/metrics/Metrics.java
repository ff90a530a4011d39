package io.tagwell.rest.metrics;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.tagwell.api.Status;
import io.tagwell.engine.decoders.DecoderStatus;
import io.tagwell.engine.delivery.DestinationStatus;
import io.tagwell.engine.hub.DiskStatus;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.sources.SourceStatus;
import io.tagwell.store.history.HistoryStats;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** One scrape. It reads what the status does, so the data path counts nothing twice. */
public final class Metrics {
    private static final String PREFIX = "tagwell_";

    private final PrometheusRegistry registry = new PrometheusRegistry();

    private Metrics() {}

    public static byte[] scrape(Hub hub) throws IOException {
        Engine engine = hub.engine();
        Metrics metrics = new Metrics();
        metrics.ingest(engine);
        metrics.storage(engine.disk(), engine.historian().stats());
        metrics.sources(engine.sources().status());
        metrics.destinations(engine.deliveries().status());
        metrics.decoders(engine.decoders().status());
        if (hub.broker().isPresent()) {
            BrokerMetrics.register(hub.broker().orElseThrow().status(), metrics.registry);
        }
        metrics.jvm();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, metrics.registry.scrape());
        return text.toByteArray();
    }

    private void ingest(Engine engine) throws IOException {
        Ingest.Counts counts = engine.ingest().counts();
        counter("ingest_messages", "Messages handed to the journal.", counts.messages());
        counter("ingest_samples", "Samples handed to the journal.", counts.samples());
        counter("ingest_refusals", "Refused messages.", counts.refusals());
        gauge(
                "ingest_up",
                "1 while the hub takes messages.",
                engine.ingest().admission().obstacle().isEmpty() ? 1 : 0);
        SeriesDictionary series = engine.series();
        gauge("topics", "Known topics.", series.topicCount());
        gauge("series", "Known series.", series.seriesCount());
    }

    private void storage(DiskStatus disk, HistoryStats history) {
        gauge("journal_bytes", "The journal's size on disk.", disk.journalBytes());
        gauge("disk_free_bytes", "Free space on the journal's disk.", disk.freeBytes());
        gauge("disk_reserve_bytes", "The free space at which the hub stops acknowledging.", disk.reserveBytes());
        gauge("history_files", "Sealed files.", history.files());
        gauge("history_bytes", "The size of the sealed files.", history.fileBytes());
        gauge("history_sealed_samples", "Samples in sealed files.", history.sealedSamples());
        gauge("history_head_samples", "Samples that are not sealed yet.", history.headSamples());
    }

    private void sources(List<SourceStatus> all) {
        Family<SourceStatus> family = new Family<>("source", all, SourceStatus::id);
        family.gauge("up", "1 while it is running.", each -> up(each.condition()));
        family.gauge("stopped", "1 while it is not meant to run.", each -> stopped(each.condition()));
        family.events("A source's counters, such as stored and refused.", SourceStatus::counters);
    }

    private void destinations(List<DestinationStatus> all) {
        Family<DestinationStatus> family = new Family<>("destination", all, DestinationStatus::id);
        family.gauge("up", "1 while it is running.", each -> up(each.condition()));
        family.gauge("stopped", "1 while it is not meant to run.", each -> stopped(each.condition()));
        family.gauge("backlog_messages", "Messages that are not confirmed.", DestinationStatus::backlog);
        family.gauge(
                "backlog_age_seconds",
                "The age of the oldest of them.",
                each -> each.backlogAge().toMillis() / 1000.0);
        family.gauge("dead_letters", "Rows that it could not take.", DestinationStatus::deadLetters);
        family.counter("delivered_rows", "Confirmed rows.", DestinationStatus::deliveredRows);
        family.counter("dropped_messages", "Messages that DropOldest has skipped.", DestinationStatus::dropped);
    }

    private void decoders(List<DecoderStatus> all) {
        Family<DecoderStatus> family = new Family<>("decoder", all, DecoderStatus::format);
        family.gauge("up", "1 while it is running.", each -> up(each.condition()));
        family.gauge("backlog_messages", "Stored messages that wait for it.", DecoderStatus::backlog);
        family.events("A decoder's counters, such as gaps and rebirthRequests.", DecoderStatus::counters);
    }

    private void jvm() {
        JvmMemoryMetrics.builder().register(registry);
        JvmBufferPoolMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
        JvmClassLoadingMetrics.builder().register(registry);
        ProcessMetrics.builder().register(registry);
    }

    private static double up(Condition condition) {
        return condition.status() == Status.RUNNING ? 1 : 0;
    }

    private static double stopped(Condition condition) {
        return condition.status() == Status.STOPPED ? 1 : 0;
    }

    private void gauge(String name, String help, long value) {
        GaugeWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .callback(out -> out.call((double) value))
                .register(registry);
    }

    private void counter(String name, String help, long value) {
        CounterWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .callback(out -> out.call((double) value))
                .register(registry);
    }

    /** Metrics with a line for each member. The kind is both the start of their names and their label. */
    private final class Family<T> {
        private final String kind;
        private final List<T> members;
        private final Function<T, String> id;

        Family(String kind, List<T> members, Function<T, String> id) {
            this.kind = kind;
            this.members = members;
            this.id = id;
        }

        void gauge(String name, String help, ToDoubleFunction<T> value) {
            GaugeWithCallback.builder()
                    .name(PREFIX + kind + "_" + name)
                    .help(help)
                    .labelNames(kind)
                    .callback(out -> members.forEach(each -> out.call(value.applyAsDouble(each), id.apply(each))))
                    .register(registry);
        }

        /** The counters that a member's plugin names itself. */
        void events(String help, Function<T, Map<String, Long>> counters) {
            CounterWithCallback.builder()
                    .name(PREFIX + kind + "_events")
                    .help(help)
                    .labelNames(kind, "counter")
                    .callback(out -> members.forEach(each -> counters.apply(each)
                            .forEach((name, count) -> out.call(count.doubleValue(), id.apply(each), name))))
                    .register(registry);
        }

        void counter(String name, String help, ToDoubleFunction<T> value) {
            CounterWithCallback.builder()
                    .name(PREFIX + kind + "_" + name)
                    .help(help)
                    .labelNames(kind)
                    .callback(out -> members.forEach(each -> out.call(value.applyAsDouble(each), id.apply(each))))
                    .register(registry);
        }
    }
}
