package io.tagwell.api.destination;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Rows of one lane, in order, which the host makes for {@link Destination#write}. A write has at least one. It is
 * immutable, so the plugin may read it on any thread, and after a timeout. Only an index out of range makes it throw.
 */
@ProviderType
public interface Batch extends Iterable<Row> {
    Lane lane();

    Subscription subscription();

    /** Covers every cell of this batch. It changes with the model, and a row that has waited keeps the one of its day. */
    Schema schema();

    int size();

    Row row(int index);

    /** What a transactional destination commits with the rows. */
    default Position lastPosition() {
        return row(size() - 1).position();
    }
}
