package io.tagwell.store.disk;

import java.util.Random;

/** Random trouble for property tests of anything that writes to a {@link SimulatedDisk}. */
public final class Faults {
    private Faults() {}

    /** Arranges one fault, at one of the next operations. */
    public static void arm(SimulatedDisk disk, Random random, int withinOperations) {
        int amount = random.nextInt(300);
        disk.atOperation(
                1 + random.nextInt(withinOperations),
                switch (random.nextInt(6)) {
                    case 0 -> disk::cutPower;
                    case 1 -> disk::kill;
                    case 2 -> () -> disk.failNextSyncs(1 + amount % 4);
                    case 3 -> () -> disk.setCapacity(disk.usedBytes() + amount);
                    case 4 -> () -> failSyncThen(disk, 1 + amount % 6, disk::kill);
                    default -> () -> failSyncThen(disk, 1 + amount % 12, disk::cutPower);
                });
    }

    private static void failSyncThen(SimulatedDisk disk, int operationsLater, Runnable end) {
        disk.failNextSyncs(1);
        disk.atOperation(operationsLater, end);
    }

    /** Ends the faults of a disk that is still up. */
    public static void mend(SimulatedDisk disk) {
        disk.atOperation(1, () -> {});
        disk.failSyncs(false);
        disk.setCapacity(Long.MAX_VALUE);
    }
}
