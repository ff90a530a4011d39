package io.tagwell.engine.records;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import org.jspecify.annotations.Nullable;

/** What a topic's name alone says about Sparkplug B. */
public final class SparkplugTopics {
    public static final String PREFIX = "spBv1.0/";

    private static final String CERTIFICATES = "$sparkplug/certificates/";

    private SparkplugTopics() {}

    /** Whether it is an NCMD or a DCMD. */
    public static boolean isCommand(String topic) {
        return isOfType(topic, "NCMD/", "DCMD/");
    }

    /** Where the built-in broker retains a copy of an NBIRTH or DBIRTH; null for any other topic. */
    public static @Nullable String certificateOf(String topic) {
        String certificate = isOfType(topic, "NBIRTH/", "DBIRTH/") ? CERTIFICATES + topic : null;
        return certificate == null || Topics.fault(certificate).isPresent() ? null : certificate;
    }

    /**
     * The certificates of a node with its devices, or of one device.
     *
     * @param device {@code sparkplug/<group>/<node>[/<device>]}
     */
    public static TopicFilter certificatesOf(String device) {
        String[] levels = device.split("/", 3);
        return TopicFilter.parse(CERTIFICATES + PREFIX + levels[1] + "/+/" + levels[2] + "/#");
    }

    private static boolean isOfType(String topic, String ofNode, String ofDevice) {
        int type = topic.startsWith(PREFIX) ? topic.indexOf('/', PREFIX.length()) + 1 : 0;
        return type > 0 && (topic.startsWith(ofNode, type) || topic.startsWith(ofDevice, type));
    }
}
