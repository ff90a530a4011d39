package io.tagwell.engine.records;

/** What a topic's name alone says about Sparkplug B. */
public final class SparkplugTopics {
    public static final String PREFIX = "spBv1.0/";

    private SparkplugTopics() {}

    /** Whether it is an NCMD or a DCMD. */
    public static boolean isCommand(String topic) {
        int type = topic.startsWith(PREFIX) ? topic.indexOf('/', PREFIX.length()) + 1 : 0;
        return type > 0 && (topic.startsWith("NCMD/", type) || topic.startsWith("DCMD/", type));
    }
}
