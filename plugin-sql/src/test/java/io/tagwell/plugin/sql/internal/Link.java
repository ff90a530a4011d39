package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** An open destination and a lane into it. */
final class Link implements AutoCloseable {
    final RecordingDestinationContext context = new RecordingDestinationContext();
    final TestLane lane;
    final Destination destination;

    Link(DestinationFactory factory, String config, TestType type) throws Exception {
        DestinationSetup setup = Setups.destination(factory, config);
        lane = TestLane.of(setup, type);
        destination = factory.open(setup, context);
    }

    Link(DestinationFactory factory, String config) throws Exception {
        this(factory, config, TestType.named("urn:demo:None"));
    }

    WriteResult write(RowContent... rows) throws Exception {
        return write(lane.batch(rows));
    }

    WriteResult write(Batch batch) throws Exception {
        try {
            return destination.write(batch).toCompletableFuture().get();
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }

    /** Writes rows that must all be taken. */
    void land(RowContent... rows) throws Exception {
        assertThat(write(rows).rejections()).isEmpty();
    }

    /** Writes rows, and gives the indexes of those that were rejected while the others landed. */
    List<Integer> rejected(RowContent... rows) throws Exception {
        WriteResult result = write(rows);
        assertThat(result.othersLanded()).isTrue();
        return result.rejections().stream().map(Rejection::row).toList();
    }

    @Override
    public void close() {
        try {
            destination.close();
        } catch (Exception e) {
            throw new AssertionError("close() failed", e);
        }
    }
}
