package io.tagwell.engine.sources;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.engine.config.SourceConfig;
import io.tagwell.engine.context.Counters;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.threads.Backoff;
import io.tagwell.engine.threads.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps one source open. The source reconnects by itself; it is opened anew only if it, or storing, fails. */
final class SourceRunner extends Supervisor {
    private static final Duration RETIRE_TIME = Duration.ofSeconds(10);
    private static final Duration COMMAND_LIFE = Duration.ofSeconds(2);

    /** @param successor nothing if the record is deleted */
    private record Retirement(Optional<Settings> successor) {}

    interface Sending {
        void through(Source source) throws Exception;
    }

    private record Open(Source source, PluginThread calls) {}

    private final HubServices hub;
    private final String id;
    private final SourceConfig.Binding binding;
    private final Secrets secrets;
    private final Counters counters;
    private volatile @Nullable Retirement retirement;
    private volatile @Nullable Open current;

    SourceRunner(
            HubServices hub,
            String id,
            SourceConfig.Binding binding,
            Secrets secrets,
            ConditionLog condition,
            Counters counters) {
        super("source-" + id, binding.factory(), condition, secrets);
        this.hub = hub;
        this.id = id;
        this.binding = binding;
        this.secrets = secrets;
        this.counters = counters;
    }

    SourceConfig.Binding binding() {
        return binding;
    }

    /** Call it before stopping. */
    void retireFor(Optional<Settings> successor) {
        retirement = new Retirement(successor);
    }

    @Override
    protected void session(PluginThread calls) throws PluginFailure {
        try (SourceIntake intake = new SourceIntake(hub, id, binding.factory(), secrets, this, counters, calls)) {
            Source source;
            try {
                source = open(calls, () -> binding.factory().open(binding.settings(), intake));
            } catch (PluginFailure failure) {
                intake.drain(Deadline.in(Duration.ZERO));
                throw failure;
            }
            current = new Open(source, calls);
            while (!isStopping() && intake.failure() == null) {
                sleep(Backoff.LONGEST);
            }
            current = null;
            intake.drain(Deadline.in(DRAIN_TIME));
            retire(calls, source);
            close(calls, source);
            PluginFailure failure = intake.failure();
            if (failure != null) {
                throw failure;
            }
        }
    }

    private void retire(PluginThread calls, Source source) {
        Retirement due = retirement;
        if (due != null) {
            try {
                calls.call(RETIRE_TIME, () -> {
                    source.retire(due.successor());
                    return true;
                });
            } catch (PluginFailure failure) {
                hub.events()
                        .warn(
                                id,
                                "The other side may still keep messages for the old settings: "
                                        + secrets.hideIn(failure.reason()));
            }
        }
    }

    /** Nothing if the source is not open. A command that has had to wait for the source's thread fails unsent. */
    Optional<CompletableFuture<Boolean>> send(Sending sending) {
        Instant given = hub.clock().instant();
        return Optional.ofNullable(current)
                .map(open -> open.calls().submit(() -> {
                    if (Duration.between(given, hub.clock().instant()).abs().compareTo(COMMAND_LIFE) >= 0) {
                        throw new UnavailableException(
                                "The source " + id + " was busy, and a command is not kept for later");
                    }
                    sending.through(open.source());
                    return true;
                }));
    }
}
