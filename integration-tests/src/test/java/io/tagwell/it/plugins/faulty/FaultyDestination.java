package io.tagwell.it.plugins.faulty;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import org.osgi.service.component.annotations.Component;

/** Has the bug that its setting names. */
@Component
public final class FaultyDestination implements DestinationFactory {
    public enum Fault {
        HANGS_IN_OPEN,
        HANGS_IN_WRITE,
        HANGS_IN_CLOSE,
        NEVER_COMPLETES,
        RETURNS_NULL,
        OVERFLOWS_THE_STACK,
        MISSES_A_CLASS,
        LEAKS_A_THREAD,
        LEAKS_AT_EVERY_TRY
    }

    private static final Setting<Fault> FAULT =
            Setting.choice("Fault", Fault.class).required();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Test.Faulty", "Faulty", List.of(FAULT)).withRawPayloads();
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws UnavailableException {
        Fault fault = setup.settings().get(FAULT);
        switch (fault) {
            case HANGS_IN_OPEN -> hang();
            case LEAKS_A_THREAD -> leak(1);
            case LEAKS_AT_EVERY_TRY -> {
                leak(50);
                throw new UnavailableException("Nobody is there");
            }
            default -> {}
        }
        return new Instance(fault);
    }

    private record Instance(Fault fault) implements Destination {
        @Override
        public DeliveryOptions options() {
            return DeliveryOptions.DEFAULT.withWriteTimeout(Duration.ofSeconds(2));
        }

        @Override
        public CompletionStage<WriteResult> write(Batch batch) {
            return switch (fault) {
                case HANGS_IN_WRITE -> {
                    hang();
                    yield new CompletableFuture<>();
                }
                case NEVER_COMPLETES -> new CompletableFuture<>();
                case RETURNS_NULL -> null;
                case OVERFLOWS_THE_STACK -> write(batch).thenApply(result -> result);
                case MISSES_A_CLASS -> throw new NoClassDefFoundError("org/example/Driver");
                default -> CompletableFuture.completedStage(WriteResult.accepted());
            };
        }

        @Override
        public void close() {
            if (fault == Fault.HANGS_IN_CLOSE) {
                hang();
            }
        }
    }

    private static void leak(int threads) {
        for (int i = 0; i < threads; i++) {
            new Thread(FaultyDestination::hang, "forgotten").start();
        }
    }

    private static void hang() {
        new Semaphore(0).acquireUninterruptibly();
    }
}
