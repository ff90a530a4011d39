package io.tagwell.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The contract passes a sound destination that has several batches in flight, and fails each flawed variant of it. */
class PipelinedDestinationTest extends DestinationContract {
    private enum Flaw {
        NONE,
        CONFIRMS_EARLY,
        REORDERS,
        GOES_ON_AFTER_A_FAILURE,
        REJECTS_THE_WRONG_ROW,
        LEAKS_A_THREAD,
        INVENTS_A_POSITION
    }

    private final List<Long> landed = new CopyOnWriteArrayList<>();
    private final List<ExecutorService> senders = new CopyOnWriteArrayList<>();
    private Flaw flaw = Flaw.NONE;
    private boolean confirmsFirstBatchLast;
    private volatile boolean down;

    @AfterEach
    void endLeakedThreads() {
        senders.forEach(ExecutorService::shutdownNow);
    }

    @Test
    void confirmingEarlyFailsTheContract() {
        flaw = Flaw.CONFIRMS_EARLY;
        assertThatThrownBy(this::anOutageConfirmsNothingAndLosesNothing)
                .hasMessageContaining("confirmed during an outage");
    }

    @Test
    void reorderingFailsTheContract() {
        flaw = Flaw.REORDERS;
        assertThatThrownBy(this::rowsLandOnceAndInOrderThroughAFullPipeline)
                .hasMessageContaining("order of first deliveries");
    }

    @Test
    void goingOnAfterAFailureFailsTheContract() {
        flaw = Flaw.GOES_ON_AFTER_A_FAILURE;
        assertThatThrownBy(this::noBatchOvertakesOneThatFailed).hasMessageContaining("order of first deliveries");
    }

    @Test
    void confirmingOutOfOrderPassesTheContract() throws Exception {
        confirmsFirstBatchLast = true;
        rowsLandOnceAndInOrderThroughAFullPipeline();
    }

    @Test
    void rejectingTheWrongRowFailsTheContract() {
        flaw = Flaw.REJECTS_THE_WRONG_ROW;
        assertThatThrownBy(this::poisonRowsAreRejectedByIndexAndTheRestLand).hasMessageContaining("The rejected rows");
    }

    @Test
    void leakingAThreadFailsTheContract() {
        flaw = Flaw.LEAKS_A_THREAD;
        assertThatThrownBy(this::aResentBatchIsTaken).hasMessageContaining("Threads outlive close()");
    }

    @Test
    void reportingAnUnclaimedPositionFailsTheContract() {
        flaw = Flaw.INVENTS_A_POSITION;
        assertThatThrownBy(this::positionsAreReportedJustAsClaimed).hasMessageContaining("commitsPositions()");
    }

    private final class Pipe implements Destination {
        private final ExecutorService sender = Executors.newSingleThreadExecutor();
        private final CompletableFuture<WriteResult> secondConfirmed = new CompletableFuture<>();
        private int writes;
        private boolean broken;

        @Override
        public DeliveryOptions options() {
            return DeliveryOptions.DEFAULT.withMaxInFlight(4);
        }

        @Override
        public Optional<Position> committed(Lane lane) {
            return Optional.of(new Position(1, 1, 0))
                    .filter(position -> flaw == Flaw.INVENTS_A_POSITION && !landed.isEmpty());
        }

        @Override
        public CompletionStage<WriteResult> write(Batch batch) {
            CompletionStage<WriteResult> sent = CompletableFuture.supplyAsync(() -> send(batch), sender);
            if (confirmsFirstBatchLast && ++writes <= 2) {
                return writes == 1
                        ? secondConfirmed.thenCompose(second -> sent)
                        : sent.whenComplete(
                                (result, failure) -> sender.execute(() -> secondConfirmed.complete(result)));
            }
            return flaw == Flaw.CONFIRMS_EARLY ? CompletableFuture.completedStage(WriteResult.accepted()) : sent;
        }

        private WriteResult send(Batch batch) {
            broken = down || (broken && flaw != Flaw.GOES_ON_AFTER_A_FAILURE);
            if (broken) {
                throw new IllegalStateException("The pipe is broken");
            }
            List<Rejection> rejections = new ArrayList<>();
            for (int index = 0; index < batch.size(); index++) {
                Value value = batch.row(index).value(0);
                if (value.isNumber()) {
                    landed.add(flaw == Flaw.REORDERS ? 0 : landed.size(), value.asLong());
                } else {
                    rejections.add(new Rejection(flaw == Flaw.REJECTS_THE_WRONG_ROW ? 0 : index, "Not a number"));
                }
            }
            return WriteResult.acceptedExcept(rejections);
        }

        @Override
        public void close() {
            if (flaw != Flaw.LEAKS_A_THREAD) {
                sender.shutdownNow();
                await().pollDelay(Duration.ZERO).until(sender::isTerminated);
            }
        }
    }

    @Override
    protected DestinationFactory factory() {
        return new DestinationFactory() {
            @Override
            public DestinationDescriptor descriptor() {
                return new DestinationDescriptor("Test.Pipe", "Pipe", List.of(), List.of(), false);
            }

            @Override
            public Destination open(DestinationSetup setup, DestinationContext context) throws UnavailableException {
                if (down) {
                    throw new UnavailableException("Nobody is there");
                }
                Pipe pipe = new Pipe();
                senders.add(pipe.sender);
                return pipe;
            }
        };
    }

    @Override
    protected String config() {
        return "{'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#'}}}";
    }

    @Override
    protected Duration patience() {
        return flaw == Flaw.LEAKS_A_THREAD ? Duration.ofSeconds(3) : super.patience();
    }

    @Override
    protected List<Long> landed() {
        return List.copyOf(landed);
    }

    @Override
    protected void beginOutage() {
        down = true;
    }

    @Override
    protected void endOutage() {
        down = false;
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of("many"))));
    }
}
