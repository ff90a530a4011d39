package io.tagwell.engine.decoders;

import io.tagwell.api.settings.Settings;
import io.tagwell.engine.context.Counters;
import io.tagwell.engine.plugins.ConditionLog;
import java.util.function.Supplier;

/** What belongs to one plugin format whether or not its plugin is there. */
record Format(DecoderCursor cursor, ConditionLog condition, Counters counters, Supplier<Settings> settings) {
    String name() {
        return cursor.format();
    }
}
