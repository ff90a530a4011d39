package io.tagwell.api.destination;

import java.util.List;

/**
 * How a write went. Rejected rows become dead letters once a row after or beside them has landed. Until then the
 * set-up may be what is wrong, so the host holds its cursor and will send them again.
 */
public final class WriteResult {
    private static final WriteResult ACCEPTED = new WriteResult(List.of(), true);

    private final List<Rejection> rejections;
    private final boolean othersLanded;

    private WriteResult(List<Rejection> rejections, boolean othersLanded) {
        this.rejections = List.copyOf(rejections);
        this.othersLanded = othersLanded;
    }

    /** Every row landed. */
    public static WriteResult accepted() {
        return ACCEPTED;
    }

    /** Every row landed but these. */
    public static WriteResult acceptedExcept(List<Rejection> rejections) {
        return new WriteResult(rejections, true);
    }

    /**
     * No row landed, because of these. The host puts the rejections on disk and then sends the other rows again. A
     * destination that commits positions must reject in this way, with one batch in flight: otherwise a crash after
     * its commit would skip the rejected rows with no dead letter.
     */
    public static WriteResult rolledBack(List<Rejection> rejections) {
        if (rejections.isEmpty()) {
            throw new IllegalArgumentException("A write that was rolled back for no row's fault has failed: throw");
        }
        return new WriteResult(rejections, false);
    }

    public List<Rejection> rejections() {
        return rejections;
    }

    /** Whether the rows that are not rejected have landed. */
    public boolean othersLanded() {
        return othersLanded;
    }
}
