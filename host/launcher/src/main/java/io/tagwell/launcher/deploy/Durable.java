package io.tagwell.launcher.deploy;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Changes to files that survive a power cut once they return. */
public final class Durable {
    private Durable() {}

    public static void move(Path from, Path to) throws IOException {
        sync(from);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        syncFolderOf(to);
    }

    /** Creates the folder and its parents. One that is there may be from a process that was killed before its sync. */
    public static Path createFolders(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(parent)) {
            createFolders(parent);
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        if (parent != null && Files.isWritable(parent) && Files.isReadable(parent)) {
            sync(parent);
        }
        return folder;
    }

    static void create(Path file) throws IOException {
        sync(Files.write(file, new byte[0]));
        syncFolderOf(file);
    }

    static void delete(Path file) throws IOException {
        if (Files.deleteIfExists(file)) {
            syncFolderOf(file);
        }
    }

    private static void syncFolderOf(Path file) throws IOException {
        sync(requireNonNull(file.getParent()));
    }

    public static void sync(Path path) throws IOException {
        try (FileChannel channel = openToSync(path)) {
            channel.force(true);
        }
    }

    /** Windows syncs only a file that is open for writing. A new one takes the earlier changes of names with it. */
    private static FileChannel openToSync(Path path) throws IOException {
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return FileChannel.open(path, READ);
        }
        if (Files.isDirectory(path)) {
            Path mark = path.resolve("." + UUID.randomUUID() + ".sync.tmp");
            return FileChannel.open(mark, CREATE_NEW, WRITE, DELETE_ON_CLOSE);
        }
        return FileChannel.open(path, WRITE);
    }
}
