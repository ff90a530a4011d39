package io.tagwell.it.faults.disk;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Which bytes a power cut may take. Each file that is being written has a hard link here, {@code <inode>-<synced size>},
 * and one more, {@code <inode>-<from>-<to>}, for each range whose sync failed: Linux never writes those pages again.
 * Every change is one link or rename, so this is true whenever the hub is killed, and the next hub carries it on.
 */
public final class UnsyncedBytes {
    private static final int SECTOR = 512;

    private final Path folder;

    private record Link(Path path, long inode, long from, long to) {
        static Link parse(Path path) {
            String[] parts = path.getFileName().toString().split("-", -1);
            return new Link(
                    path,
                    Long.parseLong(parts[0]),
                    Long.parseLong(parts[1]),
                    parts.length > 2 ? Long.parseLong(parts[2]) : Long.MAX_VALUE);
        }

        boolean isTail() {
            return to == Long.MAX_VALUE;
        }
    }

    public UnsyncedBytes(Path seam) throws IOException {
        folder = Files.createDirectories(seam.resolve("bytes"));
    }

    /** Gives the number by which the other methods know the file. */
    synchronized long opened(Path file) throws IOException {
        long inode = (Long) Files.getAttribute(file, "unix:ino");
        if (links(inode).stream().noneMatch(Link::isTail)) {
            Files.createLink(name(inode, Files.size(file), Long.MAX_VALUE), file);
        }
        return inode;
    }

    synchronized void synced(long inode, long size) throws IOException {
        for (Link link : links(inode)) {
            if (link.isTail()) {
                move(link, size, link.to());
            }
        }
    }

    synchronized void syncFailed(long inode, long size) throws IOException {
        for (Link link : links(inode)) {
            if (link.isTail() && link.from() < size) {
                Files.createLink(name(inode, link.from(), size), link.path());
                move(link, size, link.to());
            }
        }
    }

    synchronized void truncated(long inode, long size) throws IOException {
        mendedFrom(inode, size);
        for (Link link : links(inode)) {
            if (link.isTail() && link.from() > size) {
                move(link, size, link.to());
            }
        }
    }

    /** Forgets the failed syncs from this offset on. */
    synchronized void mendedFrom(long inode, long offset) throws IOException {
        for (Link link : links(inode)) {
            if (!link.isTail() && link.from() >= offset) {
                Files.delete(link.path());
            } else if (!link.isTail() && link.to() > offset) {
                move(link, link.from(), offset);
            }
        }
    }

    synchronized void closed(long inode) throws IOException {
        for (Link link : links(inode)) {
            if (link.isTail() && link.from() == Files.size(link.path())) {
                Files.delete(link.path());
            }
        }
    }

    /** Drops, shortens or tears what is unsynced, while no hub runs. Gives the number of bytes that were at stake. */
    public long cut(RandomGenerator random) throws IOException {
        long atStake = 0;
        for (Link link : links()) {
            try (RandomAccessFile file = new RandomAccessFile(link.path().toFile(), "rw")) {
                long unsynced = Math.min(link.to(), file.length()) - link.from();
                if (unsynced > 0) {
                    atStake += unsynced;
                    lose(file, link, unsynced, random);
                }
            }
            Files.delete(link.path());
        }
        return atStake;
    }

    private static void lose(RandomAccessFile file, Link link, long unsynced, RandomGenerator random)
            throws IOException {
        if (!link.isTail()) {
            zero(file, link.from(), link.from() + unsynced);
            return;
        }
        switch (random.nextInt(4)) {
            case 0 -> file.setLength(link.from() + random.nextLong(unsynced));
            case 1 -> {
                for (long sector = link.from() / SECTOR * SECTOR; sector < file.length(); sector += SECTOR) {
                    if (random.nextBoolean()) {
                        zero(file, Math.max(sector, link.from()), Math.min(sector + SECTOR, file.length()));
                    }
                }
            }
            default -> file.setLength(link.from());
        }
    }

    private static void zero(RandomAccessFile file, long from, long to) throws IOException {
        file.seek(from);
        file.write(new byte[Math.toIntExact(to - from)]);
    }

    private void move(Link link, long from, long to) throws IOException {
        Files.move(link.path(), name(link.inode(), from, to), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path name(long inode, long from, long to) {
        return folder.resolve(inode + "-" + from + (to == Long.MAX_VALUE ? "" : "-" + to));
    }

    private List<Link> links(long inode) throws IOException {
        return links().stream().filter(link -> link.inode() == inode).toList();
    }

    private List<Link> links() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().map(Link::parse).toList();
        }
    }
}
