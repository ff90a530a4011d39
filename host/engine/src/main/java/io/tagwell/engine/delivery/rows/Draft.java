package io.tagwell.engine.delivery.rows;

import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A row that has no address yet.
 *
 * @param row null where there is nothing to send, but the instance's address may have changed or become known
 * @param member null if the subscription does not have the instance any more
 * @param values its topic's cells, for tokens
 */
public record Draft(
        String instance, @Nullable RowContent row, @Nullable Member member, Supplier<Cells> values) {
    public static Draft of(Member member, @Nullable RowContent row, Supplier<Cells> values) {
        return new Draft(member.uri(), row, member, values);
    }

    /** For a row that was made earlier. */
    public static Draft of(Scope scope, String instance, @Nullable RowContent row, Function<String, Cells> topics) {
        Member member = scope.member(instance);
        String topic = member == null ? null : member.topic();
        return new Draft(instance, row, member, () -> topic == null ? Cells.NONE : topics.apply(topic));
    }
}
