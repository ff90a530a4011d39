package io.tagwell.engine.delivery.rows;

import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows that a new generation of the model brings. */
public final class ChangeDrafts {
    private ChangeDrafts() {}

    /**
     * First the instances that have left. Then a row of each that is new or has other values, and a look at the address
     * of the rest.
     *
     * @param topics those that have cells, under either generation
     */
    public static Iterator<Draft> of(
            ModelChange change, Scope before, Scope after, List<String> topics, Function<String, Cells> cells) {
        Map<String, Member> had = byUri(before.members(topics));
        Map<String, Member> has = byUri(after.members(topics));
        List<Member> all = new ArrayList<>(had.values());
        all.removeIf(member -> has.containsKey(member.uri()));
        all.addAll(has.values());
        return all.stream()
                .map(member -> {
                    String topic = member.topic();
                    Cells values = topic == null ? Cells.NONE : cells.apply(topic);
                    if (!has.containsKey(member.uri())) {
                        RowContent last = member.farewell(change.generation(), change.timeMicros());
                        return new Draft(member.uri(), last, last == null ? null : member, () -> values);
                    }
                    Member was = had.get(member.uri());
                    boolean due = was == null || member.differsFrom(was, values);
                    return Draft.of(member, due ? member.current(values, change.timeMicros()) : null, () -> values);
                })
                .iterator();
    }

    private static Map<String, Member> byUri(List<Member> members) {
        Map<String, Member> byUri = new LinkedHashMap<>();
        members.forEach(member -> byUri.putIfAbsent(member.uri(), member));
        return byUri;
    }
}
