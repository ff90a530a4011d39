package io.tagwell.engine.config;

import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Settings;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.runtime.settings.Names;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes {@link HubSettings} of bound values, and checks what their declarations cannot. */
final class SettingsRules {
    static final String RETENTION = "Historian:Retention";

    private SettingsRules() {}

    /**
     * @param values bound from a tree that has every section
     * @param historianSound see {@link HistorianSettings#sound}
     */
    static HubSettings read(Settings values, boolean historianSound, Problems problems) {
        HubSettings.Tls tls = TlsSection.read(values.get(TlsSection.KEYS), problems);
        Settings http = values.get(HubKeys.HTTP);
        Settings queue = values.get(HubKeys.QUEUE);
        return new HubSettings(
                new HubSettings.Http(
                        http.get(HubKeys.HTTP_HOST),
                        http.get(HubKeys.HTTP_PORT),
                        http.get(HubKeys.HTTPS_HOST),
                        http.get(HubKeys.HTTPS_PORT)),
                BrokerSection.read(values.get(BrokerSection.KEYS), tls, problems),
                tls,
                ingest(values.get(HubKeys.INGEST), problems),
                new HubSettings.Queueing(
                        queue.get(HubKeys.CHANNEL_CAPACITY),
                        queue.get(HubKeys.HELD_ROWS),
                        queue.get(HubKeys.BACKPRESSURE_MODE)),
                values.get(HubKeys.DISK).get(HubKeys.RESERVE_BYTES),
                retention(values.get(HubKeys.HISTORIAN), problems),
                HistorianSection.read(values.get(HubKeys.HISTORIAN), historianSound, problems),
                sparkplug(values.get(HubKeys.SPARKPLUG), problems));
    }

    private static Settings sparkplug(Settings section, Problems problems) {
        String hostId = section.find(SparkplugSettings.HOST_ID).orElse("").strip();
        if (hostId.contains("/") || Topics.fault("spBv1.0/STATE/" + hostId).isPresent()) {
            problems.error("Sparkplug:HostId", "A host's ID is one level of a topic, without /, + or #");
        }
        return section;
    }

    static @Nullable TopicFilter filter(String text, String path, Problems problems) {
        // Legal in MQTT, but far likelier a slip that would match nothing and say nothing.
        if (!text.equals(text.strip())) {
            problems.warning(path, "The filter starts or ends with a space, so it matches only topics that do");
        }
        try {
            return TopicFilter.parse(text);
        } catch (IllegalArgumentException e) {
            problems.error(path, String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** The filters that are legal. */
    static List<TopicFilter> filters(List<String> texts, String path, Problems problems) {
        List<TopicFilter> filters = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            TopicFilter filter = filter(texts.get(i), path + ":" + i, problems);
            if (filter != null) {
                filters.add(filter);
            }
        }
        return List.copyOf(filters);
    }

    /** A branch may be written as a filter of all below it. */
    private static Map<String, Duration> retention(Settings historian, Problems problems) {
        Map<String, Duration> byBranch = new HashMap<>();
        List<Settings> entries = historian.get(HubKeys.RETENTION);
        for (int i = 0; i < entries.size(); i++) {
            String path = RETENTION + ":" + i + ":Branch";
            String branch = entries.get(i).get(HubKeys.BRANCH).strip().replaceFirst("^#$|/#?$", "");
            Optional<Duration> keep = entries.get(i).find(HubKeys.KEEP);
            if (branch.contains("+") || branch.contains("#")) {
                problems.error(path, "A branch has no wildcards: it covers every topic below it");
            } else if (keep.isPresent() && byBranch.putIfAbsent(branch, keep.get()) != null) {
                problems.error(path, "An earlier entry is for the same branch");
            }
        }
        return Map.copyOf(byBranch);
    }

    private static HubSettings.IngestRules ingest(Settings ingest, Problems problems) {
        ZoneId hubZone = zone(ingest, "Ingest", problems);
        List<Settings> entries = ingest.get(HubKeys.DECODERS);
        List<DecoderRule> rules = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            Settings entry = entries.get(i);
            String path = "Ingest:Decoders:" + i;
            ZoneId zone = zone(entry, path, problems);
            String format = entry.find(HubKeys.FORMAT)
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .orElse(DecoderRule.AUTO);
            entry.find(HubKeys.TOPIC_FILTER)
                    .map(text -> filter(text, path + ":TopicFilter", problems))
                    .ifPresent(filter -> rules.add(new DecoderRule(
                            filter,
                            DecoderRule.BUILT_IN_FORMATS.stream()
                                    .filter(format::equalsIgnoreCase)
                                    .findFirst()
                                    .orElse(format),
                            entry.find(HubKeys.TIME_FIELD).orElse(null),
                            zone == null ? hubZone : zone,
                            entry.find(HubKeys.TAG_LIST)
                                    .map(SettingsRules::tagList)
                                    .orElse(null),
                            entry.get(HubKeys.TOPIC_FROM_ID),
                            entry.find(HubKeys.STALE_AFTER).orElse(null))));
        }
        return new HubSettings.IngestRules(hubZone, List.copyOf(rules));
    }

    private static DecoderRule.TagList tagList(Settings paths) {
        return new DecoderRule.TagList(
                paths.get(HubKeys.TAG_LIST_PATH),
                paths.get(HubKeys.TAG_ID),
                paths.get(HubKeys.TAG_VALUE),
                paths.get(HubKeys.TAG_TIME),
                paths.get(HubKeys.TAG_QUALITY));
    }

    private static @Nullable ZoneId zone(Settings section, String path, Problems problems) {
        String name = section.find(HubKeys.TIME_ZONE).orElse("").strip();
        if (name.isEmpty()) {
            return null;
        }
        Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
        try {
            return ZoneId.of(
                    known.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name));
        } catch (DateTimeException unknown) {
            problems.error(
                    path + ":TimeZone",
                    Names.unknown("time zone " + name + ": use an IANA name or an offset such as +02:00", name, known));
            return null;
        }
    }
}
