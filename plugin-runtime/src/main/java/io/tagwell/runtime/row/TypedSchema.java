package io.tagwell.runtime.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that the model gives a subscription. Its version is a digest of them, so it holds across restarts. */
public final class TypedSchema implements Schema {
    /** For rows that have no cells. */
    public static final TypedSchema EMPTY = new TypedSchema(List.of(), false);

    private final List<TypedColumn> columns;
    private final boolean namesInstance;
    private final Map<String, TypedColumn> byName = new HashMap<>();
    private final Map<String, TypedColumn> byPath = new HashMap<>();
    private final long version;

    /** @param namesInstance whether the JSON row has {@code instanceUri} */
    public TypedSchema(List<TypedColumn> columns, boolean namesInstance) {
        this.columns = List.copyOf(columns);
        this.namesInstance = namesInstance;
        for (TypedColumn column : columns) {
            byName.put(column.name(), column);
            byPath.put(String.join(".", column.path()), column);
        }
        UUID digest = UUID.nameUUIDFromBytes((namesInstance + columns.toString()).getBytes(UTF_8));
        version = digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    /** Gathers columns, those of one property together, and settles their keys. */
    public static final class Builder {
        private final List<TypedColumn> columns = new ArrayList<>();

        /** @param path from the property's short name down to the leaf */
        public Builder add(
                String name, String propertyUri, List<String> path, int qualityDepth, @Nullable DataType type) {
            columns.add(new TypedColumn(columns.size(), name, propertyUri, path, qualityDepth, type));
            return this;
        }

        public TypedSchema build(boolean namesInstance) {
            Map<String, Set<String>> owners = columns.stream()
                    .collect(Collectors.groupingBy(
                            column -> column.path().get(0),
                            Collectors.mapping(TypedColumn::property, Collectors.toSet())));
            List<TypedColumn> keyed = new ArrayList<>();
            for (TypedColumn column : columns) {
                List<String> path = new ArrayList<>(column.path());
                if (JsonRows.ENVELOPE.contains(path.get(0))
                        || owners.getOrDefault(path.get(0), Set.of()).size() > 1) {
                    path.set(
                            0,
                            JsonRows.ENVELOPE.contains(column.property())
                                    ? ":" + column.property()
                                    : column.property());
                }
                keyed.add(new TypedColumn(
                        column.index(),
                        column.name(),
                        column.property(),
                        path,
                        column.qualityDepth(),
                        column.dataType()));
            }
            return new TypedSchema(keyed, namesInstance);
        }
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public List<Column> columns() {
        return Collections.unmodifiableList(columns);
    }

    public List<TypedColumn> typedColumns() {
        return columns;
    }

    public boolean namesInstance() {
        return namesInstance;
    }

    /** @param guess where it probably is: a full row has every column, in order */
    public TypedColumn column(String name, int guess) {
        return guess < columns.size() && columns.get(guess).name().equals(name)
                ? columns.get(guess)
                : requireNonNull(byName.get(name), name);
    }

    /** By its path, joined with dots. */
    public @Nullable TypedColumn byPath(String path) {
        return byPath.get(path);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TypedSchema that && version == that.version;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(version);
    }
}
