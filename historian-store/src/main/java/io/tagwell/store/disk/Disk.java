package io.tagwell.store.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Files as a power cut sees them: bytes last only once their file is synced, and a created, renamed or deleted name
 * only once its folder is. Thread-safe. Interrupting a thread never closes a file under another.
 */
public interface Disk {
    /** Creates the folder and its parents, durably. */
    void createDirectories(Path folder) throws IOException;

    /** Creates an empty file that only its owner can read, in place of any that has this name. */
    WritableFile create(Path file) throws IOException;

    /** Opens a file to write at its end. */
    WritableFile append(Path file) throws IOException;

    /** Opens a file to read. It stays readable if it is renamed or deleted meanwhile, and shows later appends. */
    ReadableFile read(Path file) throws IOException;

    /** The folder's files and folders, by name. */
    List<Path> list(Path folder) throws IOException;

    boolean exists(Path path);

    /** Renames atomically within a folder, in place of any file that has the new name. */
    void rename(Path from, Path to) throws IOException;

    /** Deletes the file if it is there. */
    void delete(Path file) throws IOException;

    void syncFolder(Path folder) throws IOException;

    /** The space left for us on the volume that holds the folder. */
    long usableBytes(Path folder) throws IOException;

    /**
     * Makes a file durable as it now reads, from this offset on, even if an earlier sync of it failed. Needs no space.
     * A disk whose cache forgets what it failed to write must do more than sync.
     */
    default void resync(Path file, long from) throws IOException {
        try (WritableFile out = append(file)) {
            out.sync();
        }
    }

    /** Replaces a small file, durably. A crash leaves the old content or the new. */
    default void replace(Path file, byte[] content) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        try (WritableFile out = create(temporary)) {
            out.write(ByteBuffer.wrap(content));
            out.sync();
        }
        rename(temporary, file);
        syncFolder(requireNonNull(file.toAbsolutePath().getParent()));
    }
}
