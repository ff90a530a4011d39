package io.tagwell.runtime.row;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.Description;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Value;
import java.util.Optional;
import java.util.OptionalLong;

/** A row as a plugin sees it, which gives away nothing that could be changed. */
final class BatchRow implements Row {
    private final PlacedRow placed;
    private final Cells cells;
    private final Column[] columns;
    private final boolean watermarked;

    BatchRow(PlacedRow placed, Column[] columns, boolean watermarked) {
        this.placed = placed;
        this.cells = placed.content().cells();
        this.columns = columns;
        this.watermarked = watermarked;
    }

    RowContent content() {
        return placed.content();
    }

    boolean watermarked() {
        return watermarked;
    }

    @Override
    public Position position() {
        return placed.position();
    }

    @Override
    public RowKind kind() {
        return content().kind();
    }

    @Override
    public String instance() {
        return content().instance();
    }

    @Override
    public long timeMicros() {
        return content().timeMicros();
    }

    @Override
    public OptionalLong anchorMicros() {
        return content().anchored() ? OptionalLong.of(timeMicros()) : OptionalLong.empty();
    }

    @Override
    public OptionalLong watermarkMicros() {
        return watermarked && content().sampled() ? OptionalLong.of(timeMicros()) : OptionalLong.empty();
    }

    @Override
    public boolean historical() {
        return content().historical();
    }

    @Override
    public String address(Setting<Template> template) {
        String address = placed.addresses().get(template.key());
        if (address == null) {
            throw new IllegalArgumentException("The template " + template.key() + " has no value in this subscription");
        }
        return address;
    }

    @Override
    public Optional<String> key(Setting<Template> template) {
        return Optional.ofNullable(placed.addresses().get(template.key())).filter(key -> !key.isBlank());
    }

    @Override
    public int cellCount() {
        return columns.length;
    }

    @Override
    public Column column(int cell) {
        return columns[cell];
    }

    @Override
    public Value value(int cell) {
        return cells.values()[cell];
    }

    @Override
    public int quality(int cell) {
        return cells.qualities()[cell];
    }

    @Override
    public long sampledMicros(int cell) {
        return cells.times()[cell];
    }

    @Override
    public byte[] payload() {
        return kind() == RowKind.REMOVAL ? new byte[0] : content().payload().clone();
    }

    @Override
    public Optional<Description> description() {
        return kind() == RowKind.DESCRIPTION
                ? Optional.of(Descriptions.read(content().payload()))
                : Optional.empty();
    }
}
