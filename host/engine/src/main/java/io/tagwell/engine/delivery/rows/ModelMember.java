package io.tagwell.engine.delivery.rows;

import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Instance;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.template.Token;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An instance of the model. */
record ModelMember(Instance instance, Projection projection) implements Member {
    @Override
    public String uri() {
        return instance.uri();
    }

    @Override
    public @Nullable String topic() {
        return instance.topic();
    }

    @Override
    public boolean reads(String field) {
        return !instance.type().leavesOf(field).isEmpty();
    }

    @Override
    public @Nullable RowContent change(Changeset change, @Nullable Cells values, boolean first) {
        int[] arrived = projection.locate(instance, change.cells());
        if (!Projection.anyFound(arrived)) {
            return null;
        }
        long time = change.timeMicros();
        Cells cells;
        if (values != null) {
            int[] found = values.equals(change.cells()) ? arrived : projection.locate(instance, values);
            cells = projection.cells(instance, values, found, Projection.Fill.EVERY, time);
        } else {
            // No snapshot has had the static values of an instance that this message makes.
            Projection.Fill fill = first && !instance.listed() ? Projection.Fill.KNOWN : Projection.Fill.ARRIVED;
            cells = projection.cells(instance, change.cells(), arrived, fill, time);
        }
        return RowContent.typed(uri(), time, change.late(), projection.schema(), cells);
    }

    @Override
    public @Nullable RowContent current(Cells values, long nowMicros) {
        int[] found = projection.locate(instance, values);
        return Projection.anyFound(found) || projection.hasStatics(instance)
                ? row(values, found, projection.snapshotFill(), nowMicros)
                : null;
    }

    @Override
    public RowContent birth(Cells values, long nowMicros) {
        return row(values, projection.locate(instance, values), Projection.Fill.EVERY, nowMicros);
    }

    private RowContent row(Cells values, int[] found, Projection.Fill fill, long nowMicros) {
        OptionalLong newest = Arrays.stream(found)
                .filter(cell -> cell >= 0)
                .mapToLong(cell -> values.times()[cell])
                .max();
        long time = newest.orElse(nowMicros);
        RowContent row = RowContent.typed(
                uri(), time, false, projection.schema(), projection.cells(instance, values, found, fill, time));
        return newest.isPresent() ? row : row.asUnsampled();
    }

    @Override
    public boolean differsFrom(Member before, Cells values) {
        return !Objects.equals(topic(), before.topic()) || !said(this, values).equals(said(before, values));
    }

    private static Map<String, Value> said(Member member, Cells values) {
        RowContent row = member.current(values, 0);
        Cells cells = row == null ? Cells.NONE : row.cells();
        Map<String, Value> said = new HashMap<>();
        for (int cell = 0; cell < cells.size(); cell++) {
            if (!cells.values()[cell].isNull()) {
                said.put(cells.fields()[cell], cells.values()[cell]);
            }
        }
        return said;
    }

    @Override
    public Subject subject(Cells values) {
        return new Subject() {
            @Override
            public String uri() {
                return instance.uri();
            }

            @Override
            public @Nullable String topic() {
                return instance.topic();
            }

            @Override
            public @Nullable String label(Token.Source source) {
                return source == Token.Source.INSTANCE ? instance.label() : projection.label(source);
            }

            @Override
            public boolean declares(String property) {
                return projection.declares(property);
            }

            @Override
            public @Nullable String value(String property) {
                return projection.tokenText(instance, property, values);
            }
        };
    }
}
