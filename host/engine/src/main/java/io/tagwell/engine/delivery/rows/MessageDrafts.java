package io.tagwell.engine.delivery.rows;

import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TypedSchema;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one message: one for each time and instance. They are made as they are taken, since there may be many. */
public final class MessageDrafts implements Iterator<Draft> {
    private final Scope scope;
    private final List<Member> members;
    private final List<Changeset> changes;
    private final boolean full;
    private final Cells after;
    private final @Nullable Supplier<Cells> today;
    private Cells values;
    private boolean first;
    private int change;
    private int member;

    /**
     * @param before the topic's cells, or null if they are not known: then the rows have only what arrived
     * @param today for historical rows, the cells that stand in where a token has none; null for live ones
     */
    public MessageDrafts(
            Scope scope,
            String topic,
            List<Changeset> changes,
            @Nullable Cells before,
            @Nullable Supplier<Cells> today) {
        this.scope = scope;
        this.members = scope.membersOf(topic);
        this.changes = changes;
        this.today = today;
        full = before != null && scope.selection().emitFullRow();
        values = before == null ? Cells.NONE : before;
        first = before != null && before.size() == 0;
        after = Changeset.applyAll(values, changes);
    }

    /** The topic's cells once the message is applied. Tokens read these. */
    public Cells after() {
        return after;
    }

    @Override
    public boolean hasNext() {
        return change < changes.size() && !members.isEmpty();
    }

    @Override
    public Draft next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Changeset now = changes.get(change);
        if (member == 0 && full) {
            values = change == changes.size() - 1 ? after : now.applyTo(values);
        }
        Draft draft = draft(members.get(member), now);
        if (++member == members.size()) {
            member = 0;
            change++;
            first &= now.late();
        }
        return draft;
    }

    private Draft draft(Member of, Changeset now) {
        RowContent row = of.change(now, full && !now.late() ? values : null, first && !now.late() && today == null);
        Supplier<Cells> standIn = today;
        if (standIn != null) {
            return Draft.of(
                    of,
                    row == null ? null : row.asHistorical(),
                    () -> standIn.get().with(after));
        }
        TypedSchema schema = scope.schema();
        if (row == null && schema != null && !now.late() && scope.selection().includeWatermarks()) {
            row = RowContent.heartbeat(of.uri(), now.timeMicros(), schema);
        }
        return Draft.of(of, row, this::after);
    }
}
