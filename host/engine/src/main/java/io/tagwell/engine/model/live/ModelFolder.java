package io.tagwell.engine.model.live;

import io.tagwell.engine.config.Finding;
import io.tagwell.engine.model.WorldId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The files under {@code config/model}. */
final class ModelFolder {
    static final String PATH = "config/model";
    static final String RESERVED =
            "The hub fills the world " + WorldId.SPARKPLUG + " from Sparkplug births: choose another domain";

    private static final String EXTENSION = ".json";
    private static final int MAX_DEPTH = 10;
    private static final long ALWAYS_READ_BYTES = 64 << 10;
    /** Longer than the coarsest file system's tick. */
    private static final Duration RECENT = Duration.ofSeconds(3);

    /**
     * Equal for as long as a file is. Time and size alone miss a quick second save, so a file that is small or was
     * just written is read too.
     */
    record Stamp(long size, FileTime modified, @Nullable Object identity, long checksum) {}

    /**
     * @param strays files that look like models and name no world
     * @param whole false if a folder could not be read, so that a world without a file may still have one
     */
    record Listing(Map<WorldId, Stamp> worlds, List<Finding> strays, boolean whole) {}

    private final Path home;

    ModelFolder(Path home) {
        this.home = home;
    }

    Path fileOf(WorldId id) {
        return home.resolve(id.file());
    }

    byte[] read(WorldId id) throws IOException {
        try (InputStream in = Files.newInputStream(fileOf(id))) {
            return in.readNBytes(ModelText.MAX_BYTES + 1);
        }
    }

    Listing list() {
        Walk walk = new Walk(home.resolve(PATH));
        try {
            Files.walkFileTree(walk.root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH, walk);
        } catch (IOException e) {
            walk.visitFileFailed(walk.root, e);
        }
        walk.strays.sort(Comparator.comparing(Finding::file));
        return new Listing(walk.worlds, walk.strays, walk.whole);
    }

    private long checksum(WorldId id, BasicFileAttributes file) {
        Duration age = Duration.between(file.lastModifiedTime().toInstant(), Instant.now());
        if (file.size() > ALWAYS_READ_BYTES && age.abs().compareTo(RECENT) > 0) {
            return 0;
        }
        try {
            CRC32C checksum = new CRC32C();
            checksum.update(read(id));
            return checksum.getValue();
        } catch (IOException reportedWhenLoaded) {
            return -1;
        }
    }

    /** Names that start with a dot are passed over: editors, Git and Kubernetes keep their own things there. */
    private final class Walk extends SimpleFileVisitor<Path> {
        private final Path root;
        private final Map<WorldId, Stamp> worlds = new TreeMap<>();
        private final List<Finding> strays = new ArrayList<>();
        private boolean whole = true;

        Walk(Path root) {
            this.root = root;
        }

        private boolean isHidden(Path path) {
            return String.valueOf(path.getFileName()).startsWith(".");
        }

        private String name(Path path) {
            return root.relativize(path).toString().replace(root.getFileSystem().getSeparator(), "/");
        }

        private void stray(Path path, String message) {
            strays.add(new Finding(PATH + "/" + name(path), "", message, true));
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = name(file);
            String lower = name.toLowerCase(Locale.ROOT);
            if (isHidden(file) || !attributes.isRegularFile()) {
                return FileVisitResult.CONTINUE;
            }
            if (name.endsWith(EXTENSION)) {
                world(file, name.substring(0, name.length() - EXTENSION.length()), attributes);
            } else if (lower.endsWith(EXTENSION) || lower.endsWith(EXTENSION + ".txt")) {
                stray(file, "This is not read: a model's name ends with .json, in lower case");
            }
            return FileVisitResult.CONTINUE;
        }

        private void world(Path file, String name, BasicFileAttributes attributes) {
            try {
                WorldId id = WorldId.parse(name);
                if (id.equals(WorldId.SPARKPLUG)) {
                    stray(file, RESERVED);
                } else {
                    worlds.put(
                            id,
                            new Stamp(
                                    attributes.size(),
                                    attributes.lastModifiedTime(),
                                    attributes.fileKey(),
                                    checksum(id, attributes)));
                }
            } catch (IllegalArgumentException e) {
                stray(file, "This is not read: a model is " + PATH + "/<branch>/<domain>.json. " + e.getMessage());
            }
        }

        @Override
        public FileVisitResult visitFileFailed(Path path, IOException cause) {
            if (!(cause instanceof NoSuchFileException || cause instanceof FileSystemLoopException || isHidden(path))) {
                whole = false;
                stray(path, "This cannot be read: " + cause);
            }
            return FileVisitResult.CONTINUE;
        }
    }
}
