package io.tagwell.plugin.sql.internal;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.destination.WriteResult;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one subscription's batches into transactions, and decides about its late rows. */
final class SubscriptionWriter {
    private static final String LATE =
            "A late, backfilled or replayed row could overwrite newer values: the Sql updates, and reads none of"
                    + " Anchor, Watermark and IsHistorical. Guard it with one of them, or set LateRows to Send or Skip";

    private final Database database;
    private final Subscription subscription;
    private final Consumer<String> warnings;
    private final LineWriter writer;
    private @Nullable Layout layout;
    private long schemaVersion;

    SubscriptionWriter(Database database, Subscription subscription, PluginContext context) {
        this.database = database;
        this.subscription = subscription;
        warnings = message -> context.event(Severity.WARNING, subscription.name() + ": " + message);
        Optional<String> sql = subscription.settings().given(Keys.SQL);
        writer = sql.isPresent()
                ? new StatementWriter(database, new OperatorSql(sql.get(), database.vendor))
                : new TableWriter(
                        database,
                        TableName.parse(subscription.settings().get(Keys.TABLE), database.vendor)
                                .orElseThrow(),
                        subscription.settings().get(Keys.KEY_COLUMNS));
    }

    WriteResult write(Batch batch, @Nullable Positions positions)
            throws SQLException, SetupException, UnavailableException {
        if (layout == null || schemaVersion != batch.schema().version()) {
            layout = Layout.of(subscription, batch.schema(), writer::names, warnings);
            schemaVersion = batch.schema().version();
        }
        List<Layout.Heading> headings = layout.headings();
        Transaction transaction = new Transaction(database, positions, batch, writer, headings);
        RowKind expected = subscription.mode() == Mode.TYPE_DESCRIPTION ? RowKind.DESCRIPTION : RowKind.VALUES;
        Instant emitTime = Instant.now().truncatedTo(ChronoUnit.MICROS);
        List<Transaction.Entry> entries = new ArrayList<>(batch.size());
        for (int index = 0; index < batch.size(); index++) {
            Row row = batch.row(index);
            if (row.kind() == expected) {
                entries.add(new Transaction.Entry(index, layout.lines(row, emitTime)));
            } else {
                transaction.reject(
                        index, "This subscription writes " + expected + " rows, and this one is " + row.kind());
            }
        }
        writer.prepare(headings, Transaction.lines(entries));
        if (positions != null) {
            positions.prepare(batch.lane());
        }
        LineWriter.Late late = late(headings);
        List<Transaction.Entry> wanted = new ArrayList<>(entries.size());
        for (Transaction.Entry entry : entries) {
            if (late == LineWriter.Late.SEND
                    || expected == RowKind.DESCRIPTION
                    || !batch.row(entry.index()).historical()) {
                wanted.add(entry);
            } else if (late == LineWriter.Late.REFUSE) {
                transaction.reject(entry.index(), LATE);
            }
        }
        return transaction.run(wanted);
    }

    private LineWriter.Late late(List<Layout.Heading> headings) {
        return subscription
                .settings()
                .find(Keys.LATE_ROWS)
                .map(choice -> choice == Keys.LateRows.SEND ? LineWriter.Late.SEND : LineWriter.Late.SKIP)
                .orElseGet(() -> writer.late(headings));
    }
}
