package io.tagwell.runtime.row;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Schema;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A {@code Topic} subscription's columns: every field that it has met, in that order. One thread at a time. */
public final class GrowingSchema {
    private record Field(int index, String name) implements Column {
        @Override
        public Optional<String> propertyUri() {
            return Optional.empty();
        }

        @Override
        public List<String> path() {
            return List.of(name);
        }

        @Override
        public Optional<DataType> type() {
            return Optional.empty();
        }
    }

    /** Versions share the array, of which each sees a part that never changes. */
    private static final class Version extends AbstractList<Column> implements Schema {
        private final Column[] shared;
        private final int count;

        Version(Column[] shared, int count) {
            this.shared = shared;
            this.count = count;
        }

        @Override
        public long version() {
            return count;
        }

        @Override
        public List<Column> columns() {
            return this;
        }

        @Override
        public Column get(int index) {
            return shared[Objects.checkIndex(index, count)];
        }

        @Override
        public int size() {
            return count;
        }
    }

    private final Map<String, Column> byName = new HashMap<>();
    private Column[] columns = new Column[16];

    Column column(String name) {
        Column column = byName.get(name);
        if (column == null) {
            int index = byName.size();
            if (index == columns.length) {
                columns = Arrays.copyOf(columns, index * 2);
            }
            column = new Field(index, name);
            columns[index] = column;
            byName.put(name, column);
        }
        return column;
    }

    Schema current() {
        return new Version(columns, byName.size());
    }
}
