package io.tagwell.launcher.deploy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Watches {@code deploy/} by looking, which works on every file system, network shares and volumes included. */
final class DeployFolder {
    /** What a write to a file changes. The inode's change time gives away a copy that keeps size and time. */
    private record Stamp(FileTime modified, Map<String, Object> attributes) {}

    private final Path folder;
    private final String stampAttributes;
    private final Map<String, Stamp> handled = new HashMap<>();
    private Map<String, Stamp> lastSeen = Map.of();

    DeployFolder(Path folder) {
        this.folder = folder;
        this.stampAttributes =
                folder.getFileSystem().supportedFileAttributeViews().contains("unix")
                        ? "unix:size,ino,ctime"
                        : "size,creationTime";
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Every jar, oldest first. From now on only changes to them are reported. */
    List<String> takeAll() throws IOException {
        lastSeen = look();
        handled.putAll(lastSeen);
        return oldestFirst(lastSeen.keySet().stream());
    }

    /** The jars that have changed or gone, and were the same at the last look. Those that have gone come last. */
    List<String> takeSettledChanges() throws IOException {
        Map<String, Stamp> before = lastSeen;
        Map<String, Stamp> now = look();
        lastSeen = now;
        List<String> changes = new ArrayList<>(oldestFirst(now.keySet().stream()
                .filter(name -> Objects.equals(now.get(name), before.get(name)))
                .filter(name -> !Objects.equals(now.get(name), handled.get(name)))));
        changes.forEach(name -> handled.put(name, now.get(name)));
        for (String name : List.copyOf(handled.keySet())) {
            if (!now.containsKey(name) && !before.containsKey(name)) {
                handled.remove(name);
                changes.add(name);
            }
        }
        return changes;
    }

    /** Whether the jar was there when it was last reported. */
    boolean has(String name) {
        return handled.containsKey(name);
    }

    /** Puts a copy of the file in place in one step, without its being reported as a change. */
    void put(String name, Path source) throws IOException {
        Durable.createFolders(folder);
        Path hidden = file(".upload");
        try {
            Files.copy(source, hidden, StandardCopyOption.REPLACE_EXISTING);
            Durable.move(hidden, file(name));
        } finally {
            Files.deleteIfExists(hidden);
        }
        handled.put(name, stamp(file(name)));
    }

    void delete(String name) throws IOException {
        Durable.delete(file(name));
        handled.remove(name);
    }

    private List<String> oldestFirst(Stream<String> names) {
        return names.sorted(Comparator.comparing((String name) ->
                                requireNonNull(lastSeen.get(name)).modified())
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private Map<String, Stamp> look() throws IOException {
        Map<String, Stamp> stamps = new HashMap<>();
        if (Files.notExists(folder)) {
            return stamps;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.[jJ][aA][rR]")) {
            for (Path file : files) {
                try {
                    if (Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                        stamps.put(file.getFileName().toString(), stamp(file));
                    }
                } catch (NoSuchFileException e) {
                    // Deleted since the listing, or a link to nothing.
                }
            }
        }
        return stamps;
    }

    private Stamp stamp(Path file) throws IOException {
        return new Stamp(Files.getLastModifiedTime(file), Files.readAttributes(file, stampAttributes));
    }
}
