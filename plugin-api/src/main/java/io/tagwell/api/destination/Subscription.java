package io.tagwell.api.destination;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One entry of a destination's {@code Subscriptions}: what is sent. The host makes it. It is immutable, so the plugin
 * may read it on any thread, and no call fails.
 */
@ProviderType
public interface Subscription {
    /** Its key in the configuration. */
    String name();

    /** The values of the descriptor's {@code subscriptionSettings}. */
    Settings settings();

    Mode mode();

    String branch();

    String domain();

    /** This and the next two are there in the modes that require them, and only there. */
    Optional<String> typeUri();

    Optional<String> instanceUri();

    Optional<String> propertyUri();

    /** Whether a row has every column. Even then, a late or caught-up row has only those that arrived. */
    boolean emitFullRow();

    boolean includeWatermarks();

    /** In {@code Topic} mode, the topics that it sends. */
    Optional<TopicFilter> topicFilter();

    /** Whether it asks for {@link RowKind#RAW} rows. Go by each row's kind: an older backlog may still be values. */
    boolean raw();

    /** Whether it can give rows of more than one instance. */
    boolean manyInstances();

    /**
     * What a template gives for a topic, for following a message in thought, as when looking for a loop. Nothing if a
     * token needs more than the topic.
     */
    Optional<String> resolve(Template template, String topic);
}
