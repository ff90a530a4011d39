package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes one subscription's lines. */
interface LineWriter {
    /** Keeps a message with very many samples within MySQL's packets and H2's arrays. */
    int MOST_LINES_A_STATEMENT = 10_000;

    /** What becomes of a historical row. */
    enum Late {
        SEND,
        SKIP,
        REFUSE
    }

    /** Whether the operator's statement or key names this column. */
    boolean names(String column);

    /** What is safe, where {@code LateRows} does not say. */
    Late late(List<Layout.Heading> headings);

    /** Does what cannot be part of the batch's transaction. */
    void prepare(List<Layout.Heading> headings, List<Line> lines) throws SQLException, SetupException;

    /** Applies some of the prepared lines in order, and commits nothing. */
    void write(List<Layout.Heading> headings, List<Line> lines) throws SQLException;

    /** Cuts lines into runs, in order, within which no key repeats. A null key repeats nothing. */
    static List<List<Line>> turns(List<Line> lines, Function<Line, @Nullable Object> keyOf) {
        List<List<Line>> runs = new ArrayList<>();
        Set<Object> seen = new HashSet<>();
        int start = 0;
        for (int at = 0; at < lines.size(); at++) {
            Object key = keyOf.apply(lines.get(at));
            if (at - start == MOST_LINES_A_STATEMENT || (key != null && seen.contains(key))) {
                runs.add(lines.subList(start, at));
                start = at;
                seen = new HashSet<>();
            }
            if (key != null) {
                seen.add(key);
            }
        }
        if (start < lines.size()) {
            runs.add(lines.subList(start, lines.size()));
        }
        return runs;
    }
}
