package io.tagwell.api.destination;

import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Value;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One row of a batch. Its cells are numbered from 0 to {@link #cellCount()}. A column with no cell is absent, which
 * means unchanged or unknown; a cell that holds {@link Value#NULL} is a null.
 */
@ProviderType
public interface Row {
    Position position();

    RowKind kind();

    /** The instance's URI. In {@code Topic} mode, the topic. */
    String instance();

    /** The row's time, its anchor, in microseconds since 1970. */
    long timeMicros();

    /** Late, replayed or caught up: not the present. Never retain it, nor let it replace current state. */
    boolean historical();

    /** What a template among the destination's or the subscription's own keys resolves to for this row. */
    String address(Setting<Template> template);

    int cellCount();

    Column column(int cell);

    Value value(int cell);

    int quality(int cell);

    /** When the cell was sampled. Earlier than the row's time for the unchanged cells of a full row. */
    long sampledMicros(int cell);

    /** A copy of the bytes of a raw row or a description. Otherwise empty. */
    byte[] payload();
}
