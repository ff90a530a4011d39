package io.tagwell.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.engine.records.Barrier;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.JournalRecords;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.journal.AppendListener;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalOptions;
import io.tagwell.store.journal.SegmentedJournal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FollowerTest {
    @Test
    void anErrorIsReportedAndTheSameRecordsComeAgain() throws IOException {
        AtomicBoolean failing = new AtomicBoolean(true);
        List<Long> applied = new CopyOnWriteArrayList<>();
        Follower.Step step = (entries, through) -> {
            if (failing.get() && !entries.isEmpty()) {
                throw new StackOverflowError();
            }
            entries.forEach(entry -> applied.add(entry.sequence()));
        };
        List<String> events = new CopyOnWriteArrayList<>();
        try (Journal<JournalRecord> journal = SegmentedJournal.open(
                        new SimulatedDisk(1),
                        Path.of("/journal"),
                        new JournalRecords(),
                        JournalOptions.DEFAULT,
                        () -> {},
                        events::add);
                Follower follower = new Follower(
                        "reader", journal, 0, key -> true, step, (kind, severity, subject, text) -> events.add(text))) {
            follower.start();
            journal.append(new Barrier(), new AppendListener() {
                @Override
                public void stored(long sequence) {}

                @Override
                public void failed(IOException cause) {}
            });

            await().until(() -> !events.isEmpty());
            assertThat(follower.defect().orElseThrow()).contains("StackOverflowError");
            assertThatThrownBy(follower::awaitTail).hasMessageContaining("The reader is held up");

            failing.set(false);
            await().until(() -> follower.defect().isEmpty());
            assertThat(applied).containsExactly(journal.tail());
        }
    }
}
