package io.tagwell.it.faults.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** What the campaign tells the disk inside the hub, and what that answers: a file for each. */
public record Orders(Path folder) {
    public enum Order {
        /** Writes fail halfway. */
        REFUSE_WRITES,
        /** The free space reads as none. */
        REPORT_NO_SPACE,
        /** Syncs of files and folders fail. */
        FAIL_SYNCS,
        /** Each sync takes this many milliseconds more. */
        SLOW_SYNCS,
        /** The files of the folder with this name are never synced. */
        SKIP_SYNCS,
        /** A count and part of a method's full name: that change to the disk under such a method never returns. */
        TRAP,
        /** From the disk: a thread is in the trap. */
        TRAPPED,
        /** From the disk: it has failed an operation, as ordered. */
        FAILED
    }

    public void give(Order order) {
        give(order, "");
    }

    public synchronized void give(Order order, String detail) {
        try {
            Path next = Files.writeString(folder.resolve(order + ".next"), detail);
            Files.move(next, folder.resolve(order.name()), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void withdraw(Order... orders) throws IOException {
        for (Order order : orders) {
            Files.deleteIfExists(folder.resolve(order.name()));
        }
    }

    public boolean has(Order order) {
        return folder.resolve(order.name()).toFile().exists();
    }

    public Optional<String> detail(Order order) {
        try {
            return has(order) ? Optional.of(Files.readString(folder.resolve(order.name()))) : Optional.empty();
        } catch (IOException withdrawnMeanwhile) {
            return Optional.empty();
        }
    }
}
