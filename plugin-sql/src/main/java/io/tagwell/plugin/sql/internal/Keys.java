package io.tagwell.plugin.sql.internal;

import io.tagwell.api.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The settings of a SQL destination and of its subscriptions. */
final class Keys {
    /** What becomes of late, backfilled and replayed rows. */
    enum LateRows {
        SEND,
        SKIP
    }

    static final Setting<String> CONNECTION_STRING = Setting.text("ConnectionString")
            .administratorOnly()
            .required()
            .secret()
            .address();
    static final Setting<Duration> COMMAND_TIMEOUT = Setting.duration(
                    "CommandTimeout", Duration.ofSeconds(1), Duration.ofHours(1))
            .advanced()
            .withDefault(Duration.ofSeconds(30))
            .help("How long one statement may take. A server that is silent for 5 s more is given up.");
    static final Setting<Boolean> EXACTLY_ONCE = Setting.flag("ExactlyOnce", false)
            .help("Commits the position with the rows, in the table tagwell_positions, so that no row is sent twice.");

    static final Setting<String> SQL = Setting.text("Sql")
            .multiline()
            .help("Your statement, which reads each batch as the table {{source}}. Give this or Table.");
    static final Setting<String> TABLE = Setting.text("Table")
            .help("The table to write to, named as in a statement: samples, plant.samples. It is created when"
                    + " missing, and new properties add columns.");
    static final Setting<List<String>> KEY_COLUMNS = Setting.textList("KeyColumns")
            .help("With Table: the columns that identify a row, which is then updated in place. Without them, rows"
                    + " are appended.");
    static final Setting<Map<String, String>> SOURCE_COLUMNS = Setting.textMap("SourceColumns")
            .advanced()
            .help("Column names, each with a property's URI, a compound's leaf (urn:demo:pressure.Value) or, in"
                    + " Topic mode, a field.");
    static final Setting<LateRows> LATE_ROWS = Setting.choice("LateRows", LateRows.class)
            .advanced()
            .help(
                    "Whether late, backfilled and replayed rows are written. Left out, they never replace current state.");

    private Keys() {}
}
