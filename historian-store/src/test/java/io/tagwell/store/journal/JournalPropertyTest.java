package io.tagwell.store.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.store.disk.Faults;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** The journal against a model, with a fault at any operation, those of recovery included. */
class JournalPropertyTest {
    @Property(tries = 400, seed = "1", shrinking = ShrinkingMode.OFF)
    void whatWasAcknowledgedOrSeenStaysInItsPlaceAndNothingElseGetsAheadOfIt(@ForAll("seeds") long seed)
            throws IOException {
        new Run(seed).play();
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    private static final class Run {
        private final Random random;
        private final JournalRig rig;
        /** All that was acknowledged, or shown by a reader. */
        private final NavigableMap<Long, Note> promised = new TreeMap<>(Map.of(0L, Note.numbered(0)));
        /** What has failed since the last acknowledgment, and so may be there after the next start. */
        private final List<Note> inDoubt = new ArrayList<>();

        private final Set<Long> epochs = new HashSet<>();
        /** For each key, the sequence up to which it was given up to thinning: such a record may be there or not. */
        private final long[] unwantedThrough = new long[4];

        private long trimmed;
        private int notes;

        Run(long seed) {
            random = new Random(seed);
            rig = new JournalRig(
                    seed,
                    JournalOptions.DEFAULT
                            .withSegmentBytes(500L << random.nextInt(7))
                            .withRecentBytes(random.nextInt(3) * 2000L));
        }

        void play() throws IOException {
            for (int life = 0; life < 8; life++) {
                start();
                for (int step = random.nextInt(15); step > 0 && !rig.disk.isDown(); step--) {
                    switch (random.nextInt(15)) {
                        case 0, 1 -> Faults.arm(rig.disk, random, 12);
                        case 2 -> Faults.mend(rig.disk);
                        case 3 -> trim();
                        case 4, 5 -> checkRandomRange();
                        case 6, 7, 8 -> thin();
                        default -> appendBurst();
                    }
                }
                if (random.nextBoolean()) {
                    rig.disk.kill();
                } else if (random.nextBoolean()) {
                    rig.disk.cutPower();
                }
                rig.close();
                rig.disk = rig.disk.restart();
            }
            start();
            Faults.mend(rig.disk);
            assertThat(rig.store(Note.numbered(1))).isEqualTo(promised.lastKey() + 1);
            rig.close();
            assertThat(rig.disk.openFiles()).isZero();
            assertThat(rig.reports).isEmpty();
            assertThat(epochs).hasSize(1);
        }

        private void start() throws IOException {
            while (true) {
                boolean troubled = random.nextBoolean();
                if (troubled) {
                    Faults.arm(rig.disk, random, 8);
                }
                try {
                    rig.open();
                    if (!rig.disk.isDown()) {
                        break;
                    }
                    rig.close();
                } catch (IOException e) {
                    assertThat(troubled).as("only a fault fails a start: %s", e).isTrue();
                }
                if (random.nextBoolean()) {
                    rig.disk.kill();
                }
                rig.disk = rig.disk.restart();
            }
            Faults.mend(rig.disk);
            epochs.add(rig.journal.epoch());
            checkRecovered();
        }

        private void checkRecovered() throws IOException {
            long last = promised.lastKey();
            List<Note> returned = new ArrayList<>();
            for (JournalEntry<Note> entry : rig.entries()) {
                if (entry.sequence() > last) {
                    returned.add(entry.record());
                    promised.put(entry.sequence(), entry.record());
                }
                assertThat(entry.record()).isEqualTo(promised.get(entry.sequence()));
            }
            if (!returned.isEmpty()) {
                assertThat(inDoubt).containsSequence(returned);
            }
            inDoubt.clear();
            check(trimmed, Long.MAX_VALUE, key -> true);
        }

        /** Appends from the writer's own thread, so that the seed alone decides how the records are grouped. */
        private void appendBurst() {
            List<Note> burst =
                    Stream.generate(this::nextNote).limit(1 + random.nextInt(6)).toList();
            CompletableFuture<List<CompletableFuture<Long>>> results = new CompletableFuture<>();
            rig.journal.append(new Note(0, Note.POISON), new AppendListener() {
                @Override
                public void stored(long sequence) {
                    results.completeExceptionally(new AssertionError("A record that cannot be encoded was stored"));
                }

                @Override
                public void failed(IOException cause) {
                    results.complete(burst.stream().map(rig::append).toList());
                }
            });
            boolean failed = false;
            for (int i = 0; i < burst.size(); i++) {
                Long sequence =
                        results.join().get(i).exceptionally(cause -> null).join();
                if (sequence == null) {
                    failed = true;
                    inDoubt.add(burst.get(i));
                } else {
                    assertThat(failed).as("stored behind a failure").isFalse();
                    assertThat(sequence).isEqualTo(promised.lastKey() + 1);
                    promised.put(sequence, burst.get(i));
                    inDoubt.clear();
                }
            }
        }

        /** Sizes repeat, so that an abandoned frame often lines up with the one that takes its place. */
        private Note nextNote() {
            return new Note(random.nextInt(4), (10_000 + notes++) + "x".repeat(random.nextInt(3) * 481));
        }

        private void trim() {
            trimmed = random.nextBoolean() ? promised.lastKey() : random.nextLong(trimmed, promised.lastKey() + 1);
            try {
                rig.journal.trim(trimmed);
            } catch (IOException e) {
                assertThat(e).hasMessageMatching(".*(down|Input/output error)");
            }
        }

        private void thin() {
            int given = random.nextInt(unwantedThrough.length);
            unwantedThrough[given] = random.nextLong(unwantedThrough[given], promised.lastKey() + 1);
            try {
                if (random.nextBoolean()) {
                    rig.journal.roll();
                }
                rig.thin(new Thinning<>() {
                    @Override
                    public boolean wants(int key, long after, long through) {
                        return through > unwantedThrough[key];
                    }

                    @Override
                    public Note reduce(int key, long sequence, Note note) {
                        return note;
                    }
                });
            } catch (IOException e) {
                assertThat(e).hasMessageMatching(".*(down|Input/output error|No space left on device)");
            }
        }

        private boolean isWanted(Map.Entry<Long, Note> entry) {
            return entry.getKey() > unwantedThrough[entry.getValue().key()];
        }

        private void checkRandomRange() throws IOException {
            long after = random.nextLong(trimmed, promised.lastKey() + 1);
            int mask = random.nextInt(16);
            check(after, after + random.nextInt(40), key -> (mask >> key & 1) == 1);
        }

        private void check(long after, long through, IntPredicate keys) throws IOException {
            Map<Long, Note> expected = new TreeMap<>(promised.subMap(after, false, through, true));
            expected.values().removeIf(note -> !keys.test(note.key()));
            List<Map.Entry<Long, Note>> read = new ArrayList<>();
            try (JournalReader<Note> reader = rig.journal.reader(after, keys)) {
                List<JournalEntry<Note>> batch;
                do {
                    batch = reader.read(through, 1 + random.nextInt(8), random.nextInt(3000));
                    batch.forEach(entry -> read.add(Map.entry(entry.sequence(), entry.record())));
                } while (!batch.isEmpty());
                expected.entrySet().removeIf(entry -> !isWanted(entry) && !read.contains(entry));
                assertThat(read).isEqualTo(List.copyOf(expected.entrySet()));
                assertThat(reader.position()).isEqualTo(Math.min(through, promised.lastKey()));
                // Memory may still have what is gone from the disk.
                long wanted = read.stream().filter(this::isWanted).count();
                long ever = promised.subMap(after, false, through, true).values().stream()
                        .filter(note -> keys.test(note.key()))
                        .count();
                assertThat(rig.journal.count(after, through, keys))
                        .isBetween(
                                rig.options.recentBytes() == 0 ? read.size() : wanted,
                                rig.options.recentBytes() == 0 ? read.size() : ever);
                assertThat(rig.journal.tail()).isEqualTo(promised.lastKey());
            } catch (IOException e) {
                if (!rig.disk.isDown()) {
                    throw e;
                }
            }
        }
    }
}
