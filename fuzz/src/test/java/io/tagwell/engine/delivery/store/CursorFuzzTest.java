package io.tagwell.engine.delivery.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.fuzz.Inputs;
import io.tagwell.runtime.row.Selection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes are a subscription's cursors or are refused, and the cursors are the same once they are saved again. */
class CursorFuzzTest {

    static Stream<byte[]> seeds() {
        Selection selection = new Selection(TopicFilter.parse("a/#"), false, true, false);
        List<LaneRecord> lanes = List.of(
                new LaneRecord(new Lane("l", Lane.Kind.LIVE), new Mark(7, 2), Long.MAX_VALUE, selection, 0, 5),
                new LaneRecord(new Lane("b", Lane.Kind.BACKFILL), Mark.through(3), 9, null, -4, 0));
        List<BackfillJob> jobs = List.of(BackfillJob.begin("b", new Span(1, 2), 3));
        byte[] whole = new SubscriptionRecord("u", "d", "n", 1, true, 2, new Span(3, 4), lanes, jobs).encode();
        // Two billion lanes in no bytes.
        return Stream.concat(Stream.of(whole), Inputs.hex("01 00 00 00 00 00 00 00 f0ffffff07"));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        SubscriptionRecord record;
        try {
            record = SubscriptionRecord.decode(input);
        } catch (IllegalStateException | IllegalArgumentException refused) {
            return;
        }
        assertThat(SubscriptionRecord.decode(record.encode())).isEqualTo(record);
    }
}
