package io.tagwell.engine.payload;

import io.tagwell.api.mqtt.TopicFilter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code Ingest:Decoders}: how the payloads under a filter are read.
 *
 * @param format {@link #AUTO}, {@link #JSON}, {@link #TEXT} or {@link #NONE}, spelt just so, or a plugin's format
 * @param timeField the dotted path of the time, in place of the usual keys
 * @param timeZone for times with no offset: the entry's own, else {@code Ingest:TimeZone}
 */
public record DecoderRule(
        TopicFilter filter,
        String format,
        @Nullable String timeField,
        @Nullable ZoneId timeZone,
        @Nullable TagList tagList,
        boolean topicFromId,
        @Nullable Duration staleAfter) {
    public static final String AUTO = "Auto";
    public static final String JSON = "Json";
    public static final String TEXT = "Text";
    public static final String NONE = "None";
    public static final List<String> BUILT_IN_FORMATS = List.of(AUTO, JSON, TEXT, NONE);

    /** Dotted paths: {@code list} from the top of the payload, the others from each of its entries. */
    public record TagList(String list, String id, String value, String time, String quality) {
        /** As Kepware sends it. */
        public static final TagList USUAL = new TagList("values", "id", "v", "t", "q");
    }

    /** The rule for topics that no entry matches. */
    public static DecoderRule guessing(@Nullable ZoneId timeZone) {
        return new DecoderRule(TopicFilter.parse("#"), AUTO, null, timeZone, null, false, null);
    }
}
