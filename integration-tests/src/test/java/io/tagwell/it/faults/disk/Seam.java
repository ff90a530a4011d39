package io.tagwell.it.faults.disk;

import io.tagwell.it.faults.disk.Orders.Order;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Makes the hub's changes to the real disk as the {@link Orders} say, and keeps track of which are unsynced. */
public final class Seam {
    /** Names the folder that the hub shares with the campaign. */
    public static final String PROPERTY = "tagwell.seam";

    /** The choices under which a power cut takes all that it may. */
    public static final RandomGenerator WORST_LUCK = () -> -1;

    private static Seam instance;

    private final Disk real;
    private final Orders orders;
    private final UnsyncedBytes bytes;
    private final UnsyncedNames names;
    private final AtomicInteger stepsTowardsTrap = new AtomicInteger();

    Seam(Disk real, Path folder) throws IOException {
        this.real = real;
        orders = new Orders(folder);
        bytes = new UnsyncedBytes(folder);
        names = new UnsyncedNames(folder);
    }

    /** The one of this process. */
    public static synchronized Seam over(Disk real) {
        try {
            if (instance == null) {
                instance = new Seam(real, Path.of(System.getProperty(PROPERTY)));
            }
            return instance;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public WritableFile create(Path file) throws IOException {
        step();
        names.change(() -> real.create(file).close(), file);
        return append(file);
    }

    public WritableFile append(Path file) throws IOException {
        return new Output(file, real.append(file), bytes.opened(file));
    }

    public void rename(Path from, Path to) throws IOException {
        step();
        names.change(() -> real.rename(from, to), from, to);
    }

    public void delete(Path file) throws IOException {
        if (real.exists(file)) {
            step();
            names.change(() -> real.delete(file), file);
        }
    }

    public void syncFolder(Path folder) throws IOException {
        if (syncFails()) {
            throw failure("Input/output error");
        }
        real.syncFolder(folder);
        names.synced(folder);
    }

    public void resync(Path file, long from) throws IOException {
        try (Output out = new Output(file, real.append(file), bytes.opened(file))) {
            real.resync(file, from);
            if (syncFails()) {
                throw failure("Input/output error");
            }
            bytes.synced(out.inode, out.size());
            bytes.mendedFrom(out.inode, from);
        }
    }

    public long usableBytes(Path folder) throws IOException {
        return orders.has(Order.REPORT_NO_SPACE) ? 0 : real.usableBytes(folder);
    }

    private boolean syncFails() {
        step();
        orders.detail(Order.SLOW_SYNCS)
                .ifPresent(millis -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Long.parseLong(millis))));
        return orders.has(Order.FAIL_SYNCS);
    }

    private IOException failure(String message) {
        orders.give(Order.FAILED);
        return new IOException(message);
    }

    private void step() {
        orders.detail(Order.TRAP).map(trap -> trap.split(" ", -1)).ifPresent(trap -> {
            boolean within = StackWalker.getInstance()
                    .walk(frames -> frames.anyMatch(
                            frame -> (frame.getClassName() + "." + frame.getMethodName()).contains(trap[1])));
            if (within && stepsTowardsTrap.incrementAndGet() == Integer.parseInt(trap[0])) {
                orders.give(Order.TRAPPED);
                new Semaphore(0).acquireUninterruptibly();
            }
        });
    }

    private final class Output implements WritableFile {
        private final Path folder;
        private final WritableFile file;
        private final long inode;
        private boolean closed;

        Output(Path path, WritableFile file, long inode) {
            this.file = file;
            this.inode = inode;
            folder = path.toAbsolutePath().getParent();
        }

        @Override
        public void write(ByteBuffer content) throws IOException {
            step();
            if (orders.has(Order.REFUSE_WRITES)) {
                file.write(content.slice(content.position(), content.remaining() / 2));
                throw failure("No space left on device");
            }
            file.write(content);
        }

        @Override
        public void sync() throws IOException {
            if (orders.detail(Order.SKIP_SYNCS).filter(folder::endsWith).isPresent()) {
                return;
            }
            if (syncFails()) {
                bytes.syncFailed(inode, size());
                throw failure("Input/output error");
            }
            file.sync();
            bytes.synced(inode, size());
        }

        @Override
        public void truncate(long size) throws IOException {
            step();
            bytes.truncated(inode, size);
            file.truncate(size);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void close() throws IOException {
            file.close();
            if (!closed) {
                closed = true;
                bytes.closed(inode);
            }
        }
    }
}
