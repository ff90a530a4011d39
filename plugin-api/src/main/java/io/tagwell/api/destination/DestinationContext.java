package io.tagwell.api.destination;

import io.tagwell.api.PluginContext;
import io.tagwell.api.Status;
import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the host offers an open destination. The plugin calls it, on any thread. What a call throws is the plugin's to
 * handle; left to end a write, it fails that write, and the rows are sent again.
 */
@ProviderType
public interface DestinationContext extends PluginContext {
    /** The row as one JSON object in UTF-8, the same on every destination. For a raw row or a description, its
     * payload. */
    byte[] json(Row row);

    /**
     * One full row for each instance of the subscription, as it is now, under the current schema: for births. Instances
     * with no sample yet are there, with nulls; those with no address yet are not. In {@code TypeDescription} mode, the
     * description. No rows and no columns while the model lacks what the subscription names.
     */
    Batch currentValues(Subscription subscription);

    /** The connection is lost. The host acts as for a failed write, so the status is true even with nothing to send. */
    void fail(Exception cause);

    /**
     * Keeps the instance open but stops writes until {@link #resume}, showing this status. Unconfirmed batches will
     * be sent again, and the pause counts as an outage.
     */
    void pause(Status status, String detail);

    void resume();

    /**
     * Tells of harm that no result can express, such as rows that the other side dropped after taking them. It is an
     * event, and the status shows the latest for a week. Returns once it is on disk.
     */
    void warn(String message) throws IOException;
}
