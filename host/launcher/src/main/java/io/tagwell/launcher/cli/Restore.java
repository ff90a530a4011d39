package io.tagwell.launcher.cli;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.tagwell.launcher.deploy.Durable;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Unpacks a backup into an empty home: all of it, or nothing. */
final class Restore {
    /** Every file and folder that it has made, the newest first. */
    private final Deque<Path> made = new ArrayDeque<>();

    private Restore() {}

    /** A volume's own {@code lost+found} does not count. */
    static void requireEmpty(Home home) throws IOException {
        if (Files.notExists(home.root())) {
            return;
        }
        if (!Files.isDirectory(home.root())) {
            throw new IOException(home.root() + " is not a folder.");
        }
        home.refuseHalfRestored();
        try (Stream<Path> files = Files.list(home.root())) {
            if (files.anyMatch(file -> !file.endsWith("lost+found"))) {
                throw new IOException(home.root() + " is not empty. A backup is restored only into an empty home.");
            }
        }
    }

    static void unpack(BackupFile backup, Home home) throws IOException {
        Restore restore = new Restore();
        Thread worker = Thread.currentThread();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        // Ctrl-C fails the next write, and then waits until what was made is gone again.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!ended.isDone()) {
                worker.interrupt();
                ended.join();
            }
        }));
        try {
            restore.fill(home, backup);
        } catch (IOException e) {
            restore.undo();
            throw new IOException("Nothing was restored: " + Causes.of(e), e);
        } finally {
            ended.complete(true);
        }
    }

    private void fill(Home home, BackupFile backup) throws IOException {
        makeFolder(home.root());
        // Checking the backup may have taken long.
        requireEmpty(home);
        long needed =
                backup.entries().stream().mapToLong(BackupFile.Entry::bytes).sum();
        long free = Files.getFileStore(home.root()).getUsableSpace();
        if (needed > free) {
            throw new IOException("it needs " + (needed >> 20) + " MiB, and the disk has " + (free >> 20) + " free");
        }
        made.push(Files.createFile(home.restoreMark()));
        Durable.sync(home.root());
        for (BackupFile.Entry entry : backup.entries()) {
            try (InputStream content = backup.read(entry.name())) {
                write(home.root().resolve(entry.name()), entry, content);
            }
        }
        for (Path folder : made.stream().map(Path::getParent).distinct().toList()) {
            Durable.sync(folder);
        }
        Files.delete(home.restoreMark());
        Durable.sync(home.root());
    }

    private void write(Path file, BackupFile.Entry entry, InputStream content) throws IOException {
        makeFolder(requireNonNull(file.getParent()));
        made.push(PrivateFiles.createFile(file));
        try (FileChannel out = FileChannel.open(file, WRITE)) {
            if (out.transferFrom(Channels.newChannel(content), 0, entry.bytes()) != entry.bytes()
                    || content.read() >= 0) {
                throw new IOException("the entry " + entry.name() + " does not have the size that it states");
            }
            Files.setLastModifiedTime(file, FileTime.fromMillis(entry.modifiedMillis()));
            out.force(true);
        }
    }

    private void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeFolder(requireNonNull(folder.getParent()));
            made.push(PrivateFiles.createFolder(folder));
        }
    }

    /** The mark goes after the files, so a home that cannot be cleared still refuses to start. */
    private void undo() throws IOException {
        while (!made.isEmpty()) {
            Files.deleteIfExists(made.pop());
        }
    }
}
