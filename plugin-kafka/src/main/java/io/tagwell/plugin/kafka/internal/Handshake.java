package io.tagwell.plugin.kafka.internal;

import java.lang.reflect.Field;
import org.apache.kafka.common.message.ApiMessageType;

/**
 * A client opens with its newest ApiVersions request, and relies on being told if that is too new. Event Hubs resets the
 * connection instead, from version 4 on. The later versions add nothing that a producer needs.
 */
final class Handshake {
    private static final short NEWEST_SAFE_VERSION = 3;

    private Handshake() {}

    /**
     * The client has no setting for this, so the limit holds for the bundle's whole copy of it. Call it before any
     * client is made, whatever its cluster: a connection picks its version as it opens, and cannot send that request
     * if the limit has fallen meanwhile.
     */
    static synchronized void limitVersion() {
        try {
            Field newest = ApiMessageType.class.getDeclaredField("highestSupportedVersion");
            newest.setAccessible(true);
            newest.setShort(ApiMessageType.API_VERSIONS, NEWEST_SAFE_VERSION);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of the Kafka client keeps its protocol versions elsewhere", e);
        }
    }
}
