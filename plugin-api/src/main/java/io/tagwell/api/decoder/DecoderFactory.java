package io.tagwell.api.decoder;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A payload format. A bundle offers it as an OSGi service, and {@code Ingest:Decoders} names it as a {@code Format}.
 *
 * <p>A message of such a format is stored and acknowledged as bytes. The decoder reads it afterwards, from a cursor,
 * so no message is missed while the plugin is absent, and none is decoded twice.
 *
 * <p>The host makes each call on a thread of its own, with the plugin's context class loader, under a deadline. Whatever
 * a call throws harms this format alone.
 */
@ConsumerType
public interface DecoderFactory {
    /** The format's name, such as {@code Eclipse.SparkplugB}. Asked once. If it throws, the bundle is refused. */
    String format();

    /**
     * Called on a thread that the host keeps for this format. If it throws, the host backs off and calls it again.
     *
     * @param snapshot what {@link Decoder#snapshot} last gave, perhaps in an earlier version; empty at first
     */
    Decoder open(byte[] snapshot, DecoderContext context) throws Exception;
}
