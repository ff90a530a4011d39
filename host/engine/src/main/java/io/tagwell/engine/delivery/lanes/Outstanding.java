package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.threads.Backoff;
import io.tagwell.engine.threads.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's chunks that are not confirmed, in the order in which they were taken.
 *
 * <p>When every row of a chunk is refused, later rows decide. The subscription makes a pass: it sends on until a row
 * lands, which confirms all before it. If none does, it rests and then starts again from its cursor, since the set-up
 * may have been mended.
 */
final class Outstanding {
    private static final int SHORTEST_PASS_ROWS = 4096;
    private static final int CHEAP_PASS_ROWS = 1000;
    private static final Duration SHORTEST_REST = Duration.ofMillis(500);

    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private final Backoff backoff = new Backoff();
    private long doubtedRows;
    private @Nullable String doubt;
    private int pass = 1;
    private @Nullable Deadline restUntil;
    private Deadline shortRestUntil = Deadline.in(Duration.ZERO);

    void add(Chunk chunk) {
        chunks.add(chunk);
    }

    /** The chunk will never be sent again in this pass, so only its marks are kept. */
    void settle(Chunk chunk, Chunk.State state, @Nullable String firstReason) {
        chunk.state = state;
        chunk.rows = List.of();
        chunk.largeBytes = 0;
        chunk.unaddressed.clear();
        if (state == Chunk.State.DOUBTED) {
            doubt = doubtedRows == 0 ? firstReason : doubt;
            doubtedRows += chunk.refusedRows;
        }
    }

    /** Removes the chunks that the cursors may now pass. */
    List<Chunk> takeConfirmed() {
        int confirmed = 0;
        int seen = 0;
        boolean doubting = false;
        for (Chunk chunk : chunks) {
            if (chunk.state == Chunk.State.SENT) {
                break;
            }
            seen++;
            doubting = chunk.state == Chunk.State.DOUBTED || (doubting && chunk.state != Chunk.State.LANDED);
            confirmed = doubting ? confirmed : seen;
        }
        List<Chunk> taken = new ArrayList<>();
        while (taken.size() < confirmed) {
            Chunk chunk = chunks.remove();
            taken.add(chunk);
            doubtedRows -= chunk.state == Chunk.State.DOUBTED ? chunk.refusedRows : 0;
            if (chunk.state == Chunk.State.LANDED && doubtedRows == 0) {
                endDoubt();
            }
        }
        return taken;
    }

    void endDoubt() {
        doubt = null;
        pass = 1;
        backoff.reset();
    }

    /** Why every row is refused, until one lands. */
    Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }

    long largeBytes() {
        return chunks.stream().mapToLong(chunk -> chunk.largeBytes).sum();
    }

    boolean isEmpty() {
        return chunks.isEmpty();
    }

    /**
     * Whether the pass has gone far enough. Most passes are short, and every 2^n-th is 2^n times as long, so that a
     * wrong set-up costs little and yet no run of bad rows is too long to get past.
     */
    boolean isPassOver(boolean moreToSend) {
        return restUntil != null
                || (doubtedRows > 0
                        && (!moreToSend || doubtedRows >= (long) SHORTEST_PASS_ROWS * Integer.lowestOneBit(pass)));
    }

    /** Once the pass is over: whether it is time for the next. New rows do not wait long behind a few bad ones. */
    boolean isRested(boolean moreToSend) {
        if (restUntil == null) {
            if (chunks.stream().anyMatch(chunk -> chunk.state == Chunk.State.SENT)) {
                return false;
            }
            restUntil = Deadline.in(backoff.next());
            shortRestUntil = Deadline.in(SHORTEST_REST);
            pass++;
        }
        return restUntil.passed() || (moreToSend && doubtedRows <= CHEAP_PASS_ROWS && shortRestUntil.passed());
    }

    void clear() {
        chunks.clear();
        doubtedRows = 0;
        restUntil = null;
    }
}
