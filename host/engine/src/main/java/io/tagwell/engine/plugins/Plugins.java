package io.tagwell.engine.plugins;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.engine.events.Events;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The factories that bundles offer now. Thread-safe. Types are found without regard to case. */
public final class Plugins {
    private static final Duration DESCRIBE_TIMEOUT = Duration.ofSeconds(10);

    private final Events events;
    private final List<Plugin<DestinationFactory, DestinationDescriptor>> destinations = new CopyOnWriteArrayList<>();
    private final List<Plugin<SourceFactory, SourceDescriptor>> sources = new CopyOnWriteArrayList<>();
    private final List<Plugin<DecoderFactory, String>> decoders = new CopyOnWriteArrayList<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public Plugins(Events events) {
        this.events = events;
    }

    /** The listener runs on the thread that adds or removes, so a plugin's instances are closed before it is gone. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** This and the next two give the reason, if the factory cannot be used. */
    public Optional<String> addDestination(DestinationFactory factory, long bundleId) {
        return add(destinations, factory, factory::descriptor, DestinationDescriptor::type, bundleId);
    }

    public Optional<String> addSource(SourceFactory factory, long bundleId) {
        return add(sources, factory, factory::descriptor, SourceDescriptor::type, bundleId);
    }

    public Optional<String> addDecoder(DecoderFactory factory, long bundleId) {
        return add(decoders, factory, factory::format, Function.identity(), bundleId);
    }

    @SuppressWarnings("ReferenceEquality")
    public void remove(Object factory) {
        List.of(destinations, sources, decoders).forEach(list -> list.removeIf(plugin -> plugin.factory() == factory));
        listeners.forEach(Runnable::run);
    }

    public Optional<Plugin<DestinationFactory, DestinationDescriptor>> destination(String type) {
        return find(destinations, type);
    }

    public Optional<Plugin<SourceFactory, SourceDescriptor>> source(String type) {
        return find(sources, type);
    }

    public Optional<Plugin<DecoderFactory, String>> decoder(String format) {
        return find(decoders, format);
    }

    public List<Plugin<DestinationFactory, DestinationDescriptor>> destinations() {
        return List.copyOf(destinations);
    }

    public List<Plugin<SourceFactory, SourceDescriptor>> sources() {
        return List.copyOf(sources);
    }

    public List<Plugin<DecoderFactory, String>> decoders() {
        return List.copyOf(decoders);
    }

    /** The types and formats that a bundle offers. */
    public List<String> typesOf(long bundleId) {
        List<Plugin<?, ?>> all = new ArrayList<>(destinations);
        all.addAll(sources);
        all.addAll(decoders);
        return all.stream()
                .filter(p -> p.bundleId() == bundleId)
                .map(Plugin::type)
                .distinct()
                .sorted()
                .toList();
    }

    private <F, D> Optional<String> add(
            List<Plugin<F, D>> known, F factory, Callable<D> describe, Function<D, String> typeOf, long bundleId) {
        try {
            Plugin<F, D> plugin = PluginThread.callOnce("plugin-arrival", factory, DESCRIBE_TIMEOUT, () -> {
                D descriptor = describe.call();
                return new Plugin<>(requireNonNull(typeOf.apply(descriptor)), factory, descriptor, bundleId);
            });
            if (find(known, plugin.type())
                    .filter(first -> first.bundleId() != bundleId)
                    .isPresent()) {
                events.warn(Events.HUB, "Two bundles offer the type " + plugin.type() + ". The first one is used.");
            }
            known.add(plugin);
        } catch (PluginFailure failure) {
            String reason = factory.getClass().getName() + " cannot describe itself: " + failure.reason();
            events.error(Events.HUB, reason);
            return Optional.of(reason);
        }
        listeners.forEach(Runnable::run);
        return Optional.empty();
    }

    private static <F, D> Optional<Plugin<F, D>> find(List<Plugin<F, D>> known, String type) {
        return known.stream()
                .filter(plugin -> plugin.type().equalsIgnoreCase(type))
                .findFirst();
    }
}
