package io.tagwell.store.journal;

import io.tagwell.store.segment.FrameBuffer;
import io.tagwell.store.segment.WriterThread;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The journal's writer. An append only joins a queue; the thread takes all that is waiting, encodes it straight into the
 * buffer that it writes, and syncs once. The slower the disk syncs, the larger the groups become.
 */
final class GroupCommitter<R> {
    private static final Logger LOG = LoggerFactory.getLogger(GroupCommitter.class);
    private static final int MAX_GROUP_BYTES = 2 << 20;

    /** Writes a group durably, or throws. */
    @FunctionalInterface
    interface Store<R> {
        /** Returns the first record's sequence. */
        long commit(FrameBuffer frames, List<R> records) throws IOException;
    }

    private record Appends<R>(List<R> records, List<AppendListener> listeners) {
        Appends() {
            this(new ArrayList<>(), new ArrayList<>());
        }

        int size() {
            return records.size();
        }

        void clear() {
            records.clear();
            listeners.clear();
        }
    }

    private final RecordCodec<R> codec;
    private final Store<R> store;
    private final long groupBytes;
    private final WriterThread thread = new WriterThread("journal-writer", this::run);
    private final Object lock = new Object();
    private Appends<R> queued = new Appends<>();
    private boolean closing;

    // The rest belongs to the thread.
    private final FrameBuffer frames = new FrameBuffer();
    private final List<R> encoded = new ArrayList<>();
    private final Map<Integer, IOException> refused = new HashMap<>();
    private Appends<R> taken = new Appends<>();

    GroupCommitter(RecordCodec<R> codec, Store<R> store, long segmentBytes) {
        this.codec = codec;
        this.store = store;
        this.groupBytes = Math.min(MAX_GROUP_BYTES, segmentBytes);
    }

    void start() {
        thread.start();
    }

    void append(R record, AppendListener listener) {
        synchronized (lock) {
            if (!closing) {
                queued.records.add(record);
                queued.listeners.add(listener);
                if (queued.size() == 1) {
                    lock.notifyAll();
                }
                return;
            }
        }
        listener.failed(new IOException("The journal is closed"));
    }

    /** Returns once all that was queued has been answered. */
    void close() {
        synchronized (lock) {
            closing = true;
            lock.notifyAll();
        }
        thread.join();
    }

    private void run() {
        while (take()) {
            int next = 0;
            while (next < taken.size()) {
                next = commitGroup(next);
            }
            taken.clear();
        }
    }

    private boolean take() {
        synchronized (lock) {
            while (queued.size() == 0 && !closing) {
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    LOG.debug("The journal's writer stops only when the journal is closed", e);
                }
            }
            Appends<R> empty = taken;
            taken = queued;
            queued = empty;
            return taken.size() > 0;
        }
    }

    /** Commits and answers the appends from this index on, as far as a group goes. Returns the first one left. */
    private int commitGroup(int from) {
        int to = from;
        while (to < taken.size() && frames.size() < groupBytes) {
            encode(to++);
        }
        long sequence = 0;
        IOException failure = null;
        try {
            sequence = encoded.isEmpty() ? 0 : store.commit(frames, encoded);
        } catch (IOException | RuntimeException | Error e) {
            failure = WriterThread.asFailure(e);
            to = takeTheRest();
        }
        for (int i = from; i < to; i++) {
            IOException cause = refused.isEmpty() ? failure : refused.getOrDefault(i, failure);
            answer(taken.listeners.get(i), cause == null ? sequence++ : 0, cause);
        }
        frames.clear();
        encoded.clear();
        refused.clear();
        return to;
    }

    private void encode(int index) {
        R record = taken.records.get(index);
        try {
            int key = codec.key(record);
            if (key < 0) {
                throw new IOException("A record's key must not be negative, and is " + key);
            }
            codec.encode(record, frames.begin());
            frames.finish(key);
            encoded.add(record);
        } catch (IOException | RuntimeException | Error e) {
            refused.put(index, WriterThread.asFailure(e));
        }
    }

    /** What was queued behind a failed commit fails with it, or it would be stored ahead of the retries. */
    private int takeTheRest() {
        synchronized (lock) {
            taken.records.addAll(queued.records);
            taken.listeners.addAll(queued.listeners);
            queued.clear();
        }
        return taken.size();
    }

    private static void answer(AppendListener listener, long sequence, @Nullable IOException failure) {
        try {
            if (failure == null) {
                listener.stored(sequence);
            } else {
                listener.failed(failure);
            }
        } catch (RuntimeException | Error e) {
            LOG.error("A listener of the journal threw", e);
        }
    }
}
