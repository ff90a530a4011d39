package io.tagwell.store.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.store.disk.Faults;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** The state store against a map, with a fault at any operation, those of compaction and recovery included. */
class StatePropertyTest {
    @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
    void everyCommitThatReturnedIsThereAndOneThatFailedIsWholeOrAbsent(@ForAll("seeds") long seed) throws IOException {
        new Run(seed).play();
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    private static final class Run {
        private final Random random;
        private final StateRig rig;
        /** What the store would hold if a commit that failed since the last success were there after all. */
        private final List<Map<String, String>> inDoubt = new ArrayList<>();

        private Map<String, String> model = new TreeMap<>();
        private int values;

        Run(long seed) {
            random = new Random(seed);
            rig = new StateRig(seed, 1000 << random.nextInt(5));
        }

        void play() throws IOException {
            for (int life = 0; life < 8; life++) {
                start();
                for (int step = random.nextInt(25); step > 0 && !rig.disk.isDown(); step--) {
                    switch (random.nextInt(12)) {
                        case 0, 1 -> Faults.arm(rig.disk, random, 20);
                        case 2 -> Faults.mend(rig.disk);
                        case 3 -> checkContents();
                        default -> commit();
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
            rig.put("last", "works");
            rig.close();
            assertThat(rig.disk.openFiles()).isZero();
            assertThat(rig.reports).isEmpty();
        }

        private void start() throws IOException {
            while (!opensDespiteFault()) {
                if (random.nextBoolean()) {
                    rig.disk.kill();
                }
                rig.close();
                rig.disk = rig.disk.restart();
            }
            inDoubt.add(model);
            model = rig.contents();
            assertThat(inDoubt).contains(model);
            inDoubt.clear();
        }

        private boolean opensDespiteFault() throws IOException {
            boolean troubled = random.nextBoolean();
            if (troubled) {
                Faults.arm(rig.disk, random, 8);
            }
            try {
                rig.open();
            } catch (IOException e) {
                assertThat(troubled).as("only a fault fails a start: %s", e).isTrue();
                return false;
            }
            Faults.mend(rig.disk);
            return !rig.disk.isDown();
        }

        private void commit() {
            Changes changes = new Changes();
            Map<String, String> next = new TreeMap<>(model);
            for (int step = random.nextInt(3); step >= 0; step--) {
                String prefix = random.nextInt(4) + "/";
                String key = prefix + random.nextInt(4);
                int choice = random.nextInt(12);
                if (choice == 0) {
                    changes.deletePrefix(prefix);
                    next.keySet().removeIf(found -> found.startsWith(prefix));
                } else if (choice < 4) {
                    changes.delete(key);
                    next.remove(key);
                } else {
                    String value = values++ + "x".repeat(random.nextInt(3) * 400);
                    changes.put(key, value.getBytes(UTF_8));
                    next.put(key, value);
                }
            }
            try {
                rig.store.commit(changes);
                model = next;
                inDoubt.clear();
            } catch (IOException e) {
                assertThat(e).hasMessageMatching(".*(down|Input/output error|No space left on device)");
                inDoubt.add(next);
            }
        }

        private void checkContents() throws IOException {
            assertThat(rig.store.bytes(""))
                    .isEqualTo(model.values().stream().mapToLong(String::length).sum());
            try {
                assertThat(rig.contents()).isEqualTo(model);
            } catch (IOException e) {
                if (!rig.disk.isDown()) {
                    throw e;
                }
            }
        }
    }
}
