package io.tagwell.store.history.embedded;

import static java.util.Objects.requireNonNull;

import io.tagwell.store.history.file.RowGroup;
import io.tagwell.store.history.file.Samples;
import io.tagwell.store.history.file.Selection;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The wanted rows of some files by series, time and arrival, as a file stores them. Holds one row group of each. */
final class SeriesScan {
    private final FileReader reader;
    private final Selection wanted;
    private final PriorityQueue<Source> waiting = new PriorityQueue<>();
    private @Nullable Source current;

    /** Takes the files oldest first, and stands at the first row. */
    SeriesScan(FileReader reader, List<StoredFile> files, Selection wanted) throws IOException {
        this.reader = reader;
        this.wanted = wanted;
        for (int age = 0; age < files.size(); age++) {
            StoredFile file = files.get(age);
            if (wanted.overlaps(file.extent())) {
                Source source =
                        new Source(file, age, reader.footer(file).groups().iterator());
                if (source.advance()) {
                    waiting.add(source);
                }
            }
        }
        current = waiting.poll();
    }

    boolean hasRow() {
        return current != null;
    }

    /** Holds the current row, and never changes. */
    Samples samples() {
        return requireNonNull(current).samples;
    }

    int row() {
        return requireNonNull(current).row;
    }

    /** Orders the current row against another by series and time. */
    int compareTo(Samples other, int otherRow) {
        return requireNonNull(current).compareTo(other, otherRow);
    }

    void advance() throws IOException {
        Source source = requireNonNull(current);
        if (!source.advance()) {
            current = waiting.poll();
        } else if (!waiting.isEmpty() && source.compareTo(waiting.element()) > 0) {
            current = waiting.remove();
            waiting.add(source);
        }
    }

    private final class Source implements Comparable<Source> {
        private final StoredFile file;
        private final int age;
        private final Iterator<RowGroup> groups;
        private Samples samples = new Samples(0);
        private int row;

        Source(StoredFile file, int age, Iterator<RowGroup> groups) {
            this.file = file;
            this.age = age;
            this.groups = groups;
        }

        boolean advance() throws IOException {
            row++;
            while (row >= samples.size() && groups.hasNext()) {
                RowGroup group = groups.next();
                if (wanted.overlaps(group.extent())) {
                    samples = reader.rows(file, group, wanted);
                    row = 0;
                }
            }
            return row < samples.size();
        }

        int compareTo(Samples other, int otherRow) {
            int order = Integer.compare(samples.series(row), other.series(otherRow));
            return order != 0 ? order : Long.compare(samples.time(row), other.time(otherRow));
        }

        @Override
        public int compareTo(Source other) {
            int order = compareTo(other.samples, other.row);
            return order != 0 ? order : Integer.compare(age, other.age);
        }
    }
}
