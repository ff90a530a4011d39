package io.tagwell.runtime.row;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column that the model declares.
 *
 * @param qualityDepth how many parts of the path name what has one quality: a compound's leaves share theirs
 */
public record TypedColumn(
        int index,
        String name,
        String property,
        List<String> path,
        int qualityDepth,
        @Nullable DataType dataType) implements Column {
    public TypedColumn {
        path = List.copyOf(path);
    }

    @Override
    public Optional<String> propertyUri() {
        return Optional.of(property);
    }

    @Override
    public Optional<DataType> type() {
        return Optional.ofNullable(dataType);
    }

    /** One of its values as a token gives it. Null for none. */
    public @Nullable String text(@Nullable Value value) {
        if (value == null || value.isNull()) {
            return null;
        }
        return dataType == DataType.DATE_TIME ? Micros.toInstant(value.asLong()).toString() : value.toString();
    }
}
