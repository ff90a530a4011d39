package io.tagwell.store.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * NTFS, which has no modes, cannot sync a folder, and refuses to rename a file over one that is open. Whatever looks a
 * name up is synchronized, so that nobody sees the gap in a rename that takes two steps.
 */
final class WindowsDisk implements Disk {
    /** Ends the name of a file that has stepped aside for its successor. */
    private static final String ASIDE = ".stepped-aside";

    private static final String SYNC_MARK = ".sync.tmp";

    /** One rename by the system. Tests give one that refuses what Windows would. */
    interface Mover {
        void move(Path from, Path to) throws IOException;
    }

    private final Mover mover;

    WindowsDisk() {
        this((from, to) -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    }

    WindowsDisk(Mover mover) {
        this.mover = mover;
    }

    @Override
    public void createDirectories(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        if (Files.isWritable(folder)) {
            settleAll(folder);
            syncFolder(folder);
        }
    }

    @Override
    public synchronized WritableFile create(Path file) throws IOException {
        delete(file);
        Files.createFile(file);
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (access != null) {
            access.setAcl(privateTo(access.getOwner(), access.getAcl()));
        }
        return SharedFile.toWrite(file);
    }

    /** Those who may change the list stay on it, as root does. They go by other names in each language. */
    static List<AclEntry> privateTo(UserPrincipal owner, List<AclEntry> inherited) {
        AclEntry own = AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(owner)
                .setPermissions(AclEntryPermission.values())
                .build();
        return Stream.concat(
                        inherited.stream()
                                .filter(entry -> entry.type() == AclEntryType.DENY
                                        || entry.permissions().contains(AclEntryPermission.WRITE_ACL)),
                        Stream.of(own))
                .toList();
    }

    @Override
    public synchronized WritableFile append(Path file) throws IOException {
        return SharedFile.toWrite(settled(file));
    }

    @Override
    public synchronized ReadableFile read(Path file) throws IOException {
        return SharedFile.toRead(settled(file));
    }

    @Override
    public synchronized List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(WindowsDisk::ownName)
                    .filter(name -> !name.endsWith(SYNC_MARK))
                    .distinct()
                    .sorted()
                    .map(folder::resolve)
                    .toList();
        }
    }

    @Override
    public synchronized boolean exists(Path path) {
        return Files.exists(path) || Files.exists(aside(path));
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        settled(from);
        settled(to);
        try {
            mover.move(from, to);
        } catch (AccessDeniedException e) {
            if (!Files.isRegularFile(to)) {
                throw e;
            }
            mover.move(to, aside(to));
            try {
                mover.move(from, to);
            } finally {
                settled(to);
            }
        }
    }

    /** Ends a rename that has begun: the former file comes back, unless its successor has arrived. */
    private Path settled(Path file) throws IOException {
        Path former = aside(file);
        if (Files.exists(former)) {
            if (Files.exists(file)) {
                Files.delete(former);
            } else {
                mover.move(former, file);
            }
        }
        return file;
    }

    /** For the files that their owners go on to read without this class. */
    private synchronized void settleAll(Path folder) throws IOException {
        try (DirectoryStream<Path> formers = Files.newDirectoryStream(folder, "*" + ASIDE)) {
            for (Path former : formers) {
                settled(folder.resolve(ownName(former)));
            }
        }
    }

    private static String ownName(Path entry) {
        String name = requireNonNull(entry.getFileName()).toString();
        return name.endsWith(ASIDE) ? name.substring(0, name.length() - ASIDE.length()) : name;
    }

    private static Path aside(Path file) {
        return file.resolveSibling(requireNonNull(file.getFileName()) + ASIDE);
    }

    @Override
    public synchronized void delete(Path file) throws IOException {
        Files.deleteIfExists(settled(file));
    }

    /** NTFS keeps one ordered log of changes to names. To sync a new file it must write that log as far as the file. */
    @Override
    public void syncFolder(Path folder) throws IOException {
        Path mark = folder.resolve("." + UUID.randomUUID() + SYNC_MARK);
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(mark, CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            channel.force(true);
        }
    }

    /** Windows too may drop the pages that it failed to write. */
    @Override
    public void resync(Path file, long from) throws IOException {
        try (SharedFile bytes = SharedFile.toWrite(file)) {
            ByteBuffer chunk = ByteBuffer.allocate(64 << 10);
            for (long offset = from; bytes.read(offset, chunk.clear()) > 0; offset += chunk.limit()) {
                bytes.write(offset, chunk.flip());
            }
            bytes.sync();
        }
    }

    @Override
    public long usableBytes(Path folder) throws IOException {
        return Files.getFileStore(folder).getUsableSpace();
    }
}
