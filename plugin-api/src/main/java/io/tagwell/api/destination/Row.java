package io.tagwell.api.destination;

import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Value;
import java.util.Optional;
import java.util.OptionalLong;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One row of a batch. Its cells are numbered from 0 to below {@link #cellCount()}. A column with no cell is absent,
 * which means unchanged or unknown; a cell that holds {@link Value#NULL} is a null.
 *
 * <p>The host makes it. It is immutable, so the plugin may read it on any thread. Asking for a cell or a template that
 * it does not have throws, which fails the write and loses no row.
 */
@ProviderType
public interface Row {
    Position position();

    RowKind kind();

    /** The instance's URI. In {@code Topic} mode the topic, and for a description the type's URI. */
    String instance();

    /** In microseconds since 1970: the time of its samples or, where it has none, when the row was made. */
    long timeMicros();

    /** Its time, if that is its samples'. Not so for a heartbeat, a description, or static values alone. */
    OptionalLong anchorMicros();

    /** Where the subscription includes watermarks: its anchor, or a heartbeat's time. */
    OptionalLong watermarkMicros();

    /** Late, backfilled, replayed or caught up: not the present. Never retain it, nor let it replace current state. */
    boolean historical();

    /** What a template among the destination's or the subscription's own keys resolves to for this row. A removal has
     * only the one that was named in {@link DeliveryOptions#withRemovals}. */
    String address(Setting<Template> template);

    /** What a {@link Setting#keyTemplate} resolves to. Nothing if it is blank or a token has no value: send no key. */
    Optional<String> key(Setting<Template> template);

    int cellCount();

    Column column(int cell);

    Value value(int cell);

    int quality(int cell);

    /** When the cell was sampled. Earlier than the row's time for the unchanged cells of a full row. A static value,
     * and the null of a property that awaits its first sample, have the row's time and good quality. */
    long sampledMicros(int cell);

    /** A copy of the bytes of a raw row or a description. Otherwise empty. */
    byte[] payload();

    /** For a {@link RowKind#DESCRIPTION} row. */
    Optional<Description> description();
}
