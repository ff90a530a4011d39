package io.tagwell.engine.hub;

import io.tagwell.engine.config.HubSettings;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.OpenFiles;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a backup of a whole home: the engine's stores, and the plain files and the catalog around them. */
final class HomeBackup {
    private static final List<String> PLAIN =
            List.of("config", "deploy", "data/identity.json", "data/plugins/accepted", "data/plugins/stopped");
    private static final String USUAL_HISTORY = "data/history";

    private final Hub hub;
    private final Path home;
    private final Disk disk = new LocalDisk();
    private final Backup backup = new Backup(Instant.now().truncatedTo(ChronoUnit.MILLIS));
    private final Set<String> added = new HashSet<>();

    private HomeBackup(Hub hub) {
        this.hub = hub;
        home = hub.home().toAbsolutePath().normalize();
    }

    static Backup take(Hub hub, String historianPath) throws IOException {
        HomeBackup taking = new HomeBackup(hub);
        try {
            taking.fill(historianPath);
            return taking.backup;
        } catch (IOException | RuntimeException e) {
            try (Backup abandoned = taking.backup) {
                throw e;
            }
        }
    }

    private void fill(String historianPath) throws IOException {
        String history = placeOfHistory(home.resolve(historianPath).normalize(), historianPath);
        hub.configuration().whileUnchanged(() -> {
            List<Path> plain =
                    plainPlaces(hub.configuration().snapshot().settings().tls());
            hub.engine().backUp(backup, history, () -> {
                for (Path place : plain) {
                    addAll(place);
                }
            });
        });
        // After the journal, so that the catalog knows the client of every session in it.
        backup.add("data/catalog/", hub.access().snapshot());
        backup.add("data/catalog/", hub.events().snapshot());
        OpenFiles manifest = new OpenFiles();
        manifest.add(
                Restored.FILE, backup.manifest(hub.identity().name(), history).encode());
        backup.add("data/", manifest);
    }

    private String placeOfHistory(Path folder, String setting) {
        if (!Path.of(setting).isAbsolute() && folder.startsWith(home) && !folder.equals(home)) {
            return nameOf(folder);
        }
        backup.note("History is restored to " + USUAL_HISTORY + ", not to " + setting + ". Before the restored hub"
                + " starts, remove Historian:Path, or move the folder to an unused place and name that.");
        return USUAL_HISTORY;
    }

    private List<Path> plainPlaces(HubSettings.Tls tls) {
        List<Path> places = new ArrayList<>(PLAIN.stream().map(home::resolve).toList());
        for (String name : Stream.of(tls.certFile(), tls.keyFile(), tls.clientCaFile())
                .filter(Objects::nonNull)
                .toList()) {
            Path file = home.resolve(name).normalize();
            if (file.startsWith(home) && !file.equals(home)) {
                places.add(file);
            } else {
                backup.note("The backup does not hold " + file + ", which the Tls settings name.");
            }
        }
        return places;
    }

    /** Links are followed, since a mounted secret is one. What goes away meanwhile is left out. */
    private void addAll(Path place) throws IOException {
        Files.walkFileTree(place, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (attributes.isRegularFile() && !file.toString().endsWith(".tmp")) {
                    try {
                        add(file, attributes.lastModifiedTime().toMillis());
                    } catch (NoSuchFileException e) {
                        return visitFileFailed(file, e);
                    }
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (e instanceof NoSuchFileException || e instanceof FileSystemLoopException) {
                    return FileVisitResult.CONTINUE;
                }
                throw new IOException(file + " cannot be read", e);
            }
        });
    }

    /** With slashes, whatever the system. */
    private String nameOf(Path path) {
        return home.relativize(path).toString().replace(home.getFileSystem().getSeparator(), "/");
    }

    private void add(Path file, long modifiedMillis) throws IOException {
        String name = nameOf(file);
        if (added.add(name)) {
            OpenFiles one = new OpenFiles();
            one.add(name, disk.read(file));
            backup.date(name, modifiedMillis);
            backup.add("", one);
        }
    }
}
