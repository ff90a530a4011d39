package io.tagwell.plugin.sql.internal;

import io.tagwell.api.Severity;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.WriteResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An open SQL destination. A thread of its own talks to the database, so that closing never waits for a statement. */
final class SqlDestination implements Destination {
    private static final long PING_SECONDS = 10;
    private static final long CLOSE_SECONDS = 3;

    /** A batch may be many statements, each with its own timeout. */
    private static final Duration BATCH_TIME = Duration.ofMinutes(5);

    private static final int BATCH_ROWS = 5000;

    /** Where rows of one instance take turns, a batch can be a round trip for each row. */
    private static final int BATCH_ROWS_IN_TURNS = 1000;

    private final Database database;
    private final DestinationContext context;
    private final @Nullable Positions positions;
    private final boolean takesTurns;
    private final Map<String, SubscriptionWriter> writers = new HashMap<>();
    private final ScheduledExecutorService worker;
    private final ScheduledFuture<?> pings;
    private final AtomicInteger pending = new AtomicInteger();

    SqlDestination(Database database, DestinationSetup setup, DestinationContext context) {
        this.database = database;
        this.context = context;
        positions = setup.settings().get(Keys.EXACTLY_ONCE) ? new Positions(database) : null;
        takesTurns = setup.subscriptions().stream()
                .anyMatch(subscription -> subscription
                        .settings()
                        .given(Keys.SQL)
                        .map(sql -> new OperatorSql(sql, database.vendor).needsTurns())
                        .orElseGet(() ->
                                !subscription.settings().get(Keys.KEY_COLUMNS).isEmpty()));
        worker = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "sql-" + context.id());
            thread.setDaemon(true);
            return thread;
        });
        pings = worker.scheduleWithFixedDelay(this::ping, PING_SECONDS, PING_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public DeliveryOptions options() {
        return DeliveryOptions.DEFAULT
                .withMaxBatch(takesTurns ? BATCH_ROWS_IN_TURNS : BATCH_ROWS, 1 << 20)
                .withWriteTimeout(BATCH_TIME.plusSeconds(4L * database.timeoutSeconds));
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) {
        return submit(() -> writers.computeIfAbsent(
                        batch.subscription().name(),
                        name -> new SubscriptionWriter(database, batch.subscription(), context))
                .write(batch, positions));
    }

    @Override
    public Optional<Position> committed(Lane lane) throws Exception {
        Positions kept = positions;
        try {
            return kept == null
                    ? Optional.empty()
                    : submit(() -> kept.read(lane)).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    private <T> CompletableFuture<T> submit(Callable<T> work) {
        pending.incrementAndGet();
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception e) {
                        // Nothing may build on a transaction that was left half done.
                        pings.cancel(false);
                        database.close();
                        throw new CompletionException(
                                e instanceof SQLException error
                                        ? database.classify(error).toException(error)
                                        : e);
                    } finally {
                        pending.decrementAndGet();
                    }
                },
                worker);
    }

    /** Keeps the status true, and the connection through firewalls, while there is nothing to write. */
    private void ping() {
        pending.incrementAndGet();
        try {
            database.query("SELECT 1");
            database.connection.rollback();
        } catch (SQLException e) {
            context.fail(database.classify(e).toException(e));
        } finally {
            pending.decrementAndGet();
        }
    }

    @Override
    public void close() {
        if (worker.isShutdown()) {
            return;
        }
        pings.cancel(false);
        boolean busy = pending.get() > 0;
        worker.execute(database::close);
        // No interrupt: it would close H2's file under every destination that shares it.
        worker.shutdown();
        try {
            if (busy && !worker.awaitTermination(1, TimeUnit.SECONDS)) {
                database.abort();
            }
            if (!worker.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS)) {
                context.event(Severity.WARNING, "The database connection is slow to close");
            }
        } catch (SQLException e) {
            context.event(Severity.WARNING, "The database connection could not be cut: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
