package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Schema;
import io.tagwell.api.destination.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of {@code {{source}}}, and how a row becomes its lines. */
interface Layout {
    /** @param type null where no model says, and so the values do */
    record Heading(String name, @Nullable SqlType type) {}

    List<Heading> headings();

    List<Line> lines(Row row, Instant emitTime);

    /** The headings that are known before any row is. All of them, unless the model names the columns. */
    static List<Heading> declared(Subscription subscription, Predicate<String> named) {
        return switch (Shape.of(subscription)) {
            case LEAVES -> new LeafLayout().headings();
            case SAMPLES -> new SampleLayout(named).headings();
            case MAPPED, MODELLED ->
                Stream.concat(
                                PropertyLayout.ENVELOPE.stream(),
                                subscription.settings().get(Keys.SOURCE_COLUMNS).keySet().stream()
                                        .map(name -> new Heading(name, null)))
                        .toList();
        };
    }

    /** @param named whether the operator's statement or key names a column */
    static Layout of(Subscription subscription, Schema schema, Predicate<String> named, Consumer<String> warnings)
            throws SetupException {
        return switch (Shape.of(subscription)) {
            case LEAVES -> new LeafLayout();
            case SAMPLES -> new SampleLayout(named);
            case MAPPED -> PropertyLayout.mapped(subscription, schema, warnings);
            case MODELLED -> PropertyLayout.modelled(schema, warnings);
        };
    }

    static int indexOf(List<Heading> headings, String name) {
        return IntStream.range(0, headings.size())
                .filter(at -> headings.get(at).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    /** Which layout a subscription has. */
    enum Shape {
        LEAVES,
        SAMPLES,
        MAPPED,
        MODELLED;

        static Shape of(Subscription subscription) {
            if (subscription.mode() == Mode.TYPE_DESCRIPTION) {
                return LEAVES;
            } else if (!subscription.settings().get(Keys.SOURCE_COLUMNS).isEmpty()) {
                return MAPPED;
            }
            return subscription.mode() == Mode.TOPIC ? SAMPLES : MODELLED;
        }
    }
}
