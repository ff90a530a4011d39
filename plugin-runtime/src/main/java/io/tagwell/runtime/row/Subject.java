package io.tagwell.runtime.row;

import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.template.Token;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a row is about, as tokens see it. */
public interface Subject {
    /** Null for a description. */
    @Nullable
    String uri();

    /** The topic that its values come from. */
    @Nullable
    String topic();

    /** The model's label of the instance, its type or the subscription's property. Without one, the name stands in. */
    @Nullable
    String label(Token.Source source);

    /** Whether a property of this name hides the built-in field, with or without a value. */
    boolean declares(String property);

    /** The text of a property, or of a leaf such as {@code pressure.Value}. */
    @Nullable
    String value(String property);

    /** A topic, whose properties are its fields. */
    static Subject ofTopic(String topic, Function<String, @Nullable Value> fields) {
        return new Subject() {
            @Override
            public String uri() {
                return topic;
            }

            @Override
            public String topic() {
                return topic;
            }

            @Override
            public @Nullable String label(Token.Source source) {
                return null;
            }

            @Override
            public boolean declares(String property) {
                return value(property) != null;
            }

            @Override
            public @Nullable String value(String property) {
                Value value = fields.apply(property);
                return value == null || value.isNull() ? null : value.toString();
            }
        };
    }

    /** What a row says of itself, where nothing else is known: no labels, and its own cells. */
    static Subject ofRow(RowContent row) {
        TypedSchema schema = row.schema();
        if (schema == null) {
            return ofTopic(row.instance(), row.cells()::valueOf);
        }
        return new Subject() {
            @Override
            public @Nullable String uri() {
                return row.kind() == RowKind.DESCRIPTION ? null : row.instance();
            }

            @Override
            public @Nullable String topic() {
                return null;
            }

            @Override
            public @Nullable String label(Token.Source source) {
                return null;
            }

            @Override
            public boolean declares(String property) {
                return schema.byPath(property) != null;
            }

            @Override
            public @Nullable String value(String property) {
                TypedColumn column = schema.byPath(property);
                return column == null ? null : column.text(row.cells().valueOf(column.name()));
            }
        };
    }
}
