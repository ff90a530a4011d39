package io.tagwell.engine.config;

import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.engine.payload.DecoderRule;
import java.time.Duration;
import java.util.List;

/** The keys of {@code settings.config}. */
public final class HubKeys {
    static final Duration CENTURY = Duration.ofDays(36_500);

    static final Setting<String> HTTP_HOST = host("Host", "127.0.0.1", "The address that the REST API listens on.");
    static final Setting<Integer> HTTP_PORT = port("Port", 4571, "Its port.");
    static final Setting<String> HTTPS_HOST = host("TlsHost", "0.0.0.0", "The address for HTTPS.");
    static final Setting<Integer> HTTPS_PORT = port("TlsPort", 4572, "The port for HTTPS.");
    static final Setting<Settings> HTTP = Setting.group("Http", List.of(HTTP_HOST, HTTP_PORT, HTTPS_HOST, HTTPS_PORT));

    static final Setting<String> TIME_ZONE =
            Setting.text("TimeZone").help("The zone of times that have no offset, such as Europe/Berlin.");
    static final Setting<String> TOPIC_FILTER =
            Setting.text("TopicFilter").required().help("The topics that this entry is for.");
    static final Setting<String> FORMAT =
            Setting.text("Format").withDefault(DecoderRule.AUTO).help("Auto, Json, Text, None, or a plugin's format.");
    static final Setting<String> TIME_FIELD = Setting.text("TimeField").help("The dotted path of the time.");
    static final Setting<String> TAG_LIST_PATH = tagPath("List", DecoderRule.TagList.USUAL.list());
    static final Setting<String> TAG_ID = tagPath("Id", DecoderRule.TagList.USUAL.id());
    static final Setting<String> TAG_VALUE = tagPath("Value", DecoderRule.TagList.USUAL.value());
    static final Setting<String> TAG_TIME = tagPath("Time", DecoderRule.TagList.USUAL.time());
    static final Setting<String> TAG_QUALITY = tagPath("Quality", DecoderRule.TagList.USUAL.quality());
    static final Setting<Settings> TAG_LIST = Setting.group(
                    "TagList", List.of(TAG_LIST_PATH, TAG_ID, TAG_VALUE, TAG_TIME, TAG_QUALITY))
            .advanced()
            .help("For payloads that hold a list of tags: the list's path, and the paths within each entry.");
    static final Setting<Boolean> TOPIC_FROM_ID =
            Setting.flag("TopicFromId", false).help("Makes topic levels of a tag id's dotted parts.");
    static final Setting<Duration> STALE_AFTER = Setting.duration("StaleAfter", Duration.ofMillis(1), CENTURY)
            .help("Silence this long adds a stale sample.");
    static final Setting<List<Settings>> DECODERS = Setting.groupList(
                    "Decoders",
                    List.of(TOPIC_FILTER, FORMAT, TIME_FIELD, TIME_ZONE, TAG_LIST, TOPIC_FROM_ID, STALE_AFTER))
            .help("How payloads are read. The first entry that matches a topic decides.");
    static final Setting<Settings> INGEST = Setting.group("Ingest", List.of(TIME_ZONE, DECODERS));

    static final Setting<Integer> CHANNEL_CAPACITY =
            count("ChannelCapacity", 1_000_000, 1024, "Under DropOldest, how many thousand messages may wait.");
    static final Setting<Integer> HELD_ROWS =
            count("HeldRowsPerInstance", 1_000_000, 1000, "How many rows may wait for a token to get a value.");
    static final Setting<BackpressureMode> BACKPRESSURE_MODE = Setting.choice(
                    "BackpressureMode", BackpressureMode.class)
            .withDefault(BackpressureMode.WAIT)
            .help("What happens when a destination falls behind.");
    static final Setting<Settings> QUEUE =
            Setting.group("Queue", List.of(CHANNEL_CAPACITY, HELD_ROWS, BACKPRESSURE_MODE));

    static final Setting<Long> RESERVE_BYTES = Setting.longInteger("ReserveBytes", 0, Long.MAX_VALUE)
            .withDefault(256L << 20)
            .help("With less free space than this, the hub stops acknowledging.");
    static final Setting<Settings> DISK = Setting.group("Disk", List.of(RESERVE_BYTES));

    static final Setting<String> BRANCH =
            Setting.text("Branch").withDefault("").help("A branch of the topic tree; empty for all.");
    static final Setting<Duration> KEEP = Setting.duration("Keep", Duration.ofSeconds(1), CENTURY.multipliedBy(100))
            .required()
            .help("How long its samples are kept.");
    static final Setting<List<Settings>> RETENTION = Setting.groupList("Retention", List.of(BRANCH, KEEP))
            .help("How long history is kept. With no entry, for ever.");
    static final Setting<Settings> HISTORIAN = Setting.group(
            "Historian",
            List.of(
                    HistorianSection.TYPE,
                    HistorianSection.PATH,
                    RETENTION,
                    HistorianSection.HOST,
                    HistorianSection.PORT,
                    HistorianSection.DATABASE,
                    HistorianSection.SSL_MODE,
                    HistorianSection.USERNAME,
                    HistorianSection.PASSWORD,
                    HistorianSection.CHUNK_INTERVAL,
                    HistorianSection.HOT_WINDOW,
                    HistorianSection.MAX_CONNECTIONS));

    static final Setting<Settings> SPARKPLUG = Setting.group("Sparkplug", SparkplugSettings.ALL);

    /** Every section. */
    public static final List<Setting<?>> ALL =
            List.of(HTTP, BrokerSection.KEYS, TlsSection.KEYS, INGEST, QUEUE, DISK, HISTORIAN, SPARKPLUG);

    private HubKeys() {}

    /** Required, since to a socket an empty host can mean every interface. */
    static Setting<String> host(String key, String usual, String help) {
        return Setting.text(key).withDefault(usual).required().address().help(help);
    }

    static Setting<Integer> port(String key, int usual, String help) {
        return Setting.integer(key, 0, 65_535).withDefault(usual).help(help);
    }

    static Setting<Integer> count(String key, int max, int usual, String help) {
        return Setting.integer(key, 1, max).withDefault(usual).help(help);
    }

    private static Setting<String> tagPath(String key, String usual) {
        return Setting.text(key).withDefault(usual).required();
    }
}
