package io.tagwell.api.mqtt;

import io.tagwell.api.settings.Setting;
import java.time.Duration;
import java.util.List;

/** The keys of the section {@code Sparkplug} of the hub's settings, which the decoder of {@link #FORMAT} is given. */
public final class SparkplugSettings {
    /** The format of every message under {@code spBv1.0/}. */
    public static final String FORMAT = "Eclipse.SparkplugB";

    public static final Setting<String> HOST_ID = Setting.text("HostId")
            .help("Makes the hub the primary host application of this name, on the built-in broker.");
    public static final Setting<Boolean> ALLOW_COMMANDS = Setting.flag("AllowCommands", false)
            .help("Whether REST, sources and destinations pass on Sparkplug commands other than a rebirth request.");
    public static final Setting<Duration> REORDER_TIMEOUT = Setting.duration(
                    "ReorderTimeout", Duration.ZERO, Duration.ofMinutes(1))
            .withDefault(Duration.ofSeconds(2))
            .help("How long a message that is missing from a node's sequence may take, before a rebirth is"
                    + " requested. 0s suits a broker that keeps order.");
    public static final Setting<Duration> REBIRTH_INTERVAL = Setting.duration(
                    "RebirthInterval", Duration.ofMillis(100), Duration.ofDays(1))
            .withDefault(Duration.ofSeconds(5))
            .help("The least time between two rebirth requests to one node.");

    public static final List<Setting<?>> ALL = List.of(HOST_ID, ALLOW_COMMANDS, REORDER_TIMEOUT, REBIRTH_INTERVAL);

    private SparkplugSettings() {}
}
