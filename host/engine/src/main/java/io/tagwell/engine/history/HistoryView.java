package io.tagwell.engine.history;

import io.tagwell.api.value.Value;
import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryBackup;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.HistoryStats;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.Summary;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Passes each call to the store that is active then. Only a {@link Feed} feeds a store, and it does so directly. */
record HistoryView(ActiveHistory active) implements History {
    private interface Work {
        void on(History store) throws IOException;
    }

    @Override
    public long sealedThrough() {
        return active.sealedThrough();
    }

    @Override
    public void add(int series, long timeMicros, Value value, int quality) {
        throw notFed();
    }

    @Override
    public void advance(long sequence) {
        throw notFed();
    }

    @Override
    public void seal() {
        throw notFed();
    }

    private static UnsupportedOperationException notFed() {
        return new UnsupportedOperationException("Only the historian feeds and seals history");
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions) throws IOException {
        return read(series, fromMicros, toMicros, allVersions, Pace.HUB);
    }

    @Override
    public SampleCursor read(int[] series, long fromMicros, long toMicros, boolean allVersions, Pace pace)
            throws IOException {
        return ask(store -> store.read(series, fromMicros, toMicros, allVersions, pace));
    }

    @Override
    public List<Summary> summarize(int series, long[] boundaries) throws IOException {
        return ask(store -> store.summarize(series, boundaries));
    }

    @Override
    public List<String> warnings(int[] series, long fromMicros, long toMicros) {
        History store = active.peek();
        return Stream.concat(
                        store == null ? Stream.empty() : store.warnings(series, fromMicros, toMicros).stream(),
                        active.gapWarnings(fromMicros, toMicros).stream())
                .toList();
    }

    @Override
    public HistoryImport beginImport() throws IOException {
        return active.change(store -> new Import(active, store, store.beginImport()));
    }

    @Override
    public List<Expiring> expiring(Retention retention) throws IOException {
        return ask(store -> store.expiring(retention));
    }

    @Override
    public void expire(Retention retention) throws IOException {
        change(store -> store.expire(retention));
    }

    @Override
    public void purge(int[] series, long beforeMicros) throws IOException {
        change(store -> store.purge(series, beforeMicros));
    }

    @Override
    public void readExpired(int[] series, ExpiredDay.Sink sink) throws IOException {
        active.get().readExpired(series, sink);
    }

    @Override
    public void addExpired(List<ExpiredDay> days) throws IOException {
        change(store -> store.addExpired(days));
    }

    /** A store that a switch closes under the question leaves it to the next. */
    private <T> T ask(ActiveHistory.Use<T> question) throws IOException {
        History store = active.get();
        try {
            return question.apply(store);
        } catch (IOException e) {
            if (store.equals(active.peek())) {
                throw e;
            }
            return question.apply(active.get());
        }
    }

    private void change(Work work) throws IOException {
        active.change(store -> {
            work.on(store);
            return true;
        });
    }

    @Override
    public HistoryBackup backup() throws IOException {
        return active.get().backup();
    }

    @Override
    public HistoryStats stats() {
        History store = active.peek();
        return store == null ? new HistoryStats(0, 0, 0, 0) : store.stats();
    }

    @Override
    public void close() throws IOException {
        active.close();
    }

    private record Import(ActiveHistory active, History store, HistoryImport staged) implements HistoryImport {
        @Override
        public void add(int series, long timeMicros, Value value, int quality) throws IOException {
            staged.add(series, timeMicros, value, quality);
        }

        @Override
        public long commit() throws IOException {
            return commit(unused -> staged.commit());
        }

        @Override
        public long commitAll() throws IOException {
            return commit(unused -> staged.commitAll());
        }

        private long commit(ActiveHistory.Use<Long> commit) throws IOException {
            return active.change(now -> {
                if (!now.equals(store)) {
                    throw new IOException("History has changed its store since the import began. Try again");
                }
                long added = commit.apply(store);
                // The journal cannot supply these, so a database that is set back before them must be noticed.
                active.sealed(store);
                return added;
            });
        }

        @Override
        public void close() throws IOException {
            staged.close();
        }
    }
}
