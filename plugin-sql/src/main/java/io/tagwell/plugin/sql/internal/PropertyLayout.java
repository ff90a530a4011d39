package io.tagwell.plugin.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Schema;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line for each row: the envelope, then a column for each property or field. */
final class PropertyLayout implements Layout {
    static final String ANCHOR = "Anchor";
    static final List<Heading> ENVELOPE = List.of(
            new Heading("InstanceUri", SqlType.TEXT),
            new Heading(ANCHOR, SqlType.TIME),
            new Heading("Watermark", SqlType.TIME),
            new Heading("EmitTime", SqlType.TIME),
            new Heading("IsHistorical", SqlType.BOOLEAN));

    /** PostgreSQL's limit, which it applies in silence. The others allow more. */
    static final int LONGEST_NAME_BYTES = 63;

    private static final Pattern UNFIT_IN_NAMES = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{10000}-\\x{10FFFF}]|\\s$");

    private final List<Heading> headings = new ArrayList<>(ENVELOPE);

    /** Where each of the schema's columns goes, by its name. */
    private final Map<String, List<Integer>> places = new HashMap<>();

    private PropertyLayout() {}

    /** Every column under its short name. */
    static PropertyLayout modelled(Schema schema, Consumer<String> warnings) {
        Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(
                        ENVELOPE.stream().map(Heading::name),
                        schema.columns().stream().map(PropertyLayout::shortName))
                .forEach(name -> uses.merge(name, 1, Integer::sum));
        PropertyLayout layout = new PropertyLayout();
        for (Column column : schema.columns()) {
            String name = shortName(column);
            if (uses.getOrDefault(name, 0) > 1 || !isUsable(name)) {
                name = substitute(name, column);
                warnings.accept(column.name() + " is in the column " + name
                        + ", since its own name is another's or does not fit");
            }
            layout.add(name, column.name(), column.type());
        }
        return layout;
    }

    /** The subscription's {@code SourceColumns}. */
    static PropertyLayout mapped(Subscription subscription, Schema schema, Consumer<String> warnings)
            throws SetupException {
        PropertyLayout layout = new PropertyLayout();
        for (Map.Entry<String, String> mapping :
                subscription.settings().get(Keys.SOURCE_COLUMNS).entrySet()) {
            String wanted = mapping.getValue();
            List<Column> found = subscription.mode() == Mode.TOPIC ? List.of() : find(schema, wanted);
            if (found.size() > 1) {
                throw new SetupException("SourceColumns:" + mapping.getKey() + " must name one of "
                        + found.stream().map(Column::name).toList());
            } else if (found.size() == 1) {
                layout.add(mapping.getKey(), found.get(0).name(), found.get(0).type());
                continue;
            } else if (subscription.mode() != Mode.TOPIC) {
                warnings.accept("SourceColumns:" + mapping.getKey() + " stays empty: the rows have no " + wanted);
            }
            layout.add(mapping.getKey(), wanted, Optional.empty());
        }
        return layout;
    }

    private static List<Column> find(Schema schema, String wanted) {
        List<Column> named = schema.columns().stream()
                .filter(column -> column.name().equals(wanted)
                        || String.join(".", column.path()).equals(wanted))
                .toList();
        return named.isEmpty()
                ? schema.columns().stream()
                        .filter(column -> column.propertyUri().equals(Optional.of(wanted)))
                        .toList()
                : named;
    }

    private void add(String name, String column, Optional<DataType> type) {
        places.computeIfAbsent(column, unused -> new ArrayList<>()).add(headings.size());
        headings.add(new Heading(name, type.map(SqlType::of).orElse(null)));
    }

    private static String shortName(Column column) {
        return String.join("_", column.path());
    }

    static boolean isUsable(String name) {
        return !name.isEmpty()
                && name.getBytes(UTF_8).length <= LONGEST_NAME_BYTES
                && !UNFIT_IN_NAMES.matcher(name).find();
    }

    /** It depends on that column alone, so that no change to the model gives it to another. */
    private static String substitute(String name, Column column) {
        String suffix = "_"
                + UUID.nameUUIDFromBytes(column.name().getBytes(UTF_8))
                        .toString()
                        .substring(0, 8);
        String start = UNFIT_IN_NAMES.matcher(name).replaceAll("_");
        while (!isUsable(start + suffix)) {
            start = start.substring(0, Math.min(start.length() - 1, LONGEST_NAME_BYTES));
        }
        return start + suffix;
    }

    @Override
    public List<Heading> headings() {
        return headings;
    }

    @Override
    public List<Line> lines(Row row, Instant emitTime) {
        Object[] cells = envelope(row, emitTime, headings.size());
        for (int cell = 0; cell < row.cellCount(); cell++) {
            for (int place : places.getOrDefault(row.column(cell).name(), List.of())) {
                cells[place] = cell(row.value(cell), headings.get(place).type());
            }
        }
        return List.of(new Line(row, row.instance(), cells));
    }

    /** A line's cells, with only the envelope's filled in. */
    static Object[] envelope(Row row, Instant emitTime, int width) {
        Object[] cells = new Object[width];
        cells[0] = row.instance();
        cells[1] = time(row.anchorMicros());
        cells[2] = time(row.watermarkMicros());
        cells[3] = emitTime;
        cells[4] = row.historical();
        return cells;
    }

    private static Object time(OptionalLong micros) {
        return micros.isPresent() ? Micros.toInstant(micros.getAsLong()) : Line.NULL;
    }

    private static Object cell(Value value, @Nullable SqlType type) {
        return switch (value.type()) {
            case NULL -> Line.NULL;
            case BOOLEAN -> value.asBoolean();
            case LONG -> type == SqlType.TIME ? Micros.toInstant(value.asLong()) : (Object) value.asLong();
            case UNSIGNED_LONG -> new BigDecimal(value.toString());
            case DOUBLE -> type == SqlType.REAL ? (Object) (float) value.asDouble() : (Object) value.asDouble();
            case TEXT, JSON -> value.asText();
            case BYTES -> value.asBytes();
        };
    }
}
