package io.tagwell.broker.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.engine.records.Envelope;
import io.tagwell.store.disk.Faults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Devices publish and subscribe while connections break, syncs fail, and the hub is killed or loses power at any step. */
class CrashPropertyTest {
    private static final int STEPS = 1500;
    private static final int FIRST_SEED = Integer.getInteger("tagwell.firstSeed", 1);

    @TempDir
    Path home;

    private Rig rig;
    private Device once;
    private Device atLeastOnce;
    private List<Device> subscribers;
    private List<Device> members;
    private List<Device> everyone;
    private final List<String> sentOnce = new ArrayList<>();
    private final List<String> sentAtLeastOnce = new ArrayList<>();

    static IntStream seeds() {
        return IntStream.range(FIRST_SEED, FIRST_SEED + Integer.getInteger("tagwell.seeds", 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingAcknowledgedIsLostAndQos2ComesOnce(int seed) throws IOException {
        Random random = new Random(seed);
        try (Rig started = new Rig(seed, home)) {
            rig = started;
            gather(random);
            for (int step = 0; step < STEPS; step++) {
                act(random);
            }
            Faults.mend(rig.disk);
            rig.crash(true);
            drain();

            assertThat(subscribers.get(0).texts("plant/once")).isEqualTo(sentOnce);
            assertThat(subscribers.get(1).texts("plant/once")).isEqualTo(sentOnce);
            for (Device subscriber : subscribers) {
                assertThat(subscriber.texts("plant/once").stream().distinct()).containsExactlyElementsOf(sentOnce);
                assertThat(subscriber.texts("plant/many").stream().distinct())
                        .containsExactlyElementsOf(sentAtLeastOnce);
            }
            for (Device device : everyone) {
                assertThat(device.all(ServerPacket.Welcome.class).stream().skip(1))
                        .allMatch(ServerPacket.Welcome::sessionPresent);
            }
            Device late = rig.device("late", Protocol.V5).clean().connect().subscribe("plant/#", 1);
            assertThat(late.await(1)).containsExactly(sentOnce.get(sentOnce.size() - 1));
        }
    }

    private void gather(Random random) {
        once = rig.device("once", random.nextBoolean() ? Protocol.V5 : Protocol.V3_1_1)
                .connect();
        atLeastOnce = rig.device("many", Protocol.V3_1_1).connect();
        Device narrow = rig.device("narrow", Protocol.V5);
        narrow.wishes = new ClientPacket.Wishes(1 + random.nextInt(5), Long.MAX_VALUE, 0, true);
        subscribers = List.of(
                narrow.connect().subscribe("plant/#", 2),
                rig.device("wide", Protocol.V3_1_1)
                        .connect()
                        .subscribe("plant/+", 2)
                        .subscribe("+/once", 1),
                rig.device("plain", Protocol.V3_1_1).connect().subscribe("#", 1));
        members = Stream.of("m1", "m2")
                .map(id -> rig.device(id, Protocol.V5).connect().subscribe("$share/g/plant/#", 1))
                .toList();
        everyone = Stream.of(List.of(once, atLeastOnce), subscribers, members)
                .flatMap(List::stream)
                .toList();
    }

    private void act(Random random) throws IOException {
        Device device = everyone.get(random.nextInt(everyone.size()));
        int choice = random.nextInt(1000);
        if (rig.disk.isDown() || choice < 2) {
            Faults.mend(rig.disk);
            rig.crash(random.nextBoolean());
        } else if (choice < 3) {
            rig.disk.cutPowerAt(1 + random.nextInt(40));
        } else if (choice < 6) {
            rig.disk.failNextSyncs(1);
        } else if (choice < 16) {
            var unused = rig.exchange.checkpoint();
        } else if (choice < 30) {
            device.drop();
        } else if (choice < 35) {
            device.dial();
        } else if (choice < 60) {
            device.block(random.nextInt(3) == 0);
        } else if (choice < 90) {
            rig.tick(1);
        } else if (choice < 170) {
            sentOnce.add("o" + sentOnce.size() + " ".repeat(random.nextInt(10) == 0 ? 2000 : 0));
            once.offer("plant/once", sentOnce.get(sentOnce.size() - 1), 2, true, Envelope.NONE);
        } else if (choice < 250) {
            sentAtLeastOnce.add("m" + sentAtLeastOnce.size());
            atLeastOnce.offer("plant/many", sentAtLeastOnce.get(sentAtLeastOnce.size() - 1), 1);
        } else if (choice < 600) {
            for (int tasks = 1 + random.nextInt(8); tasks > 0 && rig.step(); ) {
                tasks--;
            }
        } else if (device.isDialled()) {
            device.read(1 + random.nextInt(12));
        } else {
            device.dial();
        }
    }

    /** A last message behind all the others shows that no repeat is still on its way. */
    private void drain() {
        everyone.forEach(Device::connect);
        once.finish();
        atLeastOnce.finish();
        once.publish("plant/end", "end", 2);
        rig.until(
                "every subscriber's backlog",
                () -> subscribers.stream()
                        .noneMatch(each -> each.texts("plant/end").isEmpty()));
        Set<String> all =
                Stream.concat(sentOnce.stream(), sentAtLeastOnce.stream()).collect(Collectors.toSet());
        rig.until(
                "the shared backlog",
                () -> members.stream()
                        .flatMap(member -> member.texts().stream())
                        .collect(Collectors.toSet())
                        .containsAll(all));
    }
}
