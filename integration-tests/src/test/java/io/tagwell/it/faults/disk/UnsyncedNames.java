package io.tagwell.it.faults.disk;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * An undo log of the creates, renames and deletes whose folder is not yet synced. Before each, {@code <number>.txt} lists
 * the names that it touches, and {@code <number>.<index>} is a hard link to the file that had that name. Undoing a change
 * that a kill prevented does nothing.
 */
public final class UnsyncedNames {
    private final Path log;
    private final List<Change> changes = new ArrayList<>();
    private long next;

    private record Change(long number, List<Path> names) {
        Path folder() {
            return names.get(0).getParent();
        }
    }

    interface Operation {
        void run() throws IOException;
    }

    public UnsyncedNames(Path seam) throws IOException {
        log = Files.createDirectories(seam.resolve("names"));
        for (Path file : files()) {
            String[] parts = file.getFileName().toString().split("\\.", -1);
            long number = Long.parseLong(parts[0]);
            next = number + 1;
            if (parts[1].equals("txt")) {
                changes.add(new Change(
                        number, Files.readAllLines(file).stream().map(Path::of).toList()));
            }
        }
    }

    synchronized void change(Operation operation, Path... names) throws IOException {
        Change change = new Change(
                next++,
                Stream.of(names).map(name -> name.toAbsolutePath().normalize()).toList());
        for (int i = 0; i < names.length; i++) {
            if (Files.exists(names[i])) {
                Files.createLink(file(change, i), names[i]);
            }
        }
        Path draft = Files.write(
                file(change, "draft"),
                change.names().stream().map(Path::toString).toList());
        Files.move(draft, file(change, "txt"), StandardCopyOption.ATOMIC_MOVE);
        changes.add(change);
        operation.run();
    }

    synchronized void synced(Path folder) throws IOException {
        Path absolute = folder.toAbsolutePath().normalize();
        for (Change change : List.copyOf(changes)) {
            if (change.folder().equals(absolute)) {
                Files.delete(file(change, "txt"));
                for (int i = 0; i < change.names().size(); i++) {
                    Files.deleteIfExists(file(change, i));
                }
                changes.remove(change);
            }
        }
    }

    /** Undoes each folder's changes from a random one on, while no hub runs. Gives how many were undone. */
    public int cut(RandomGenerator random) throws IOException {
        int undone = 0;
        for (List<Change> ofFolder : new TreeMap<>(changes.stream().collect(groupingBy(Change::folder))).values()) {
            int kept = random.nextBoolean() ? 0 : random.nextInt(ofFolder.size() + 1);
            for (int i = ofFolder.size() - 1; i >= kept; i--, undone++) {
                undo(ofFolder.get(i));
            }
        }
        changes.clear();
        for (Path file : files()) {
            Files.delete(file);
        }
        return undone;
    }

    private void undo(Change change) throws IOException {
        for (int i = 0; i < change.names().size(); i++) {
            Path name = change.names().get(i);
            Files.deleteIfExists(name);
            if (Files.exists(file(change, i))) {
                Files.createLink(name, file(change, i));
            }
        }
    }

    private Path file(Change change, Object suffix) {
        return log.resolve("%012d.%s".formatted(change.number(), suffix));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(log)) {
            return files.sorted().toList();
        }
    }
}
