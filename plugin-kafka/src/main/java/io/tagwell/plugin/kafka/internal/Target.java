package io.tagwell.plugin.kafka.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.TlsMaterial;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a record of either type comes to.
 *
 * @param tls for the brokers if {@code encrypted}, and for a token endpoint
 * @param timeout for connecting, for finding a topic and for an acknowledgment
 * @param properties the producer's. Its {@code batch.size} is an upper limit.
 */
record Target(
        Service service,
        List<Server> servers,
        boolean encrypted,
        TlsMaterial tls,
        Optional<SignIn> signIn,
        Duration timeout,
        Map<String, String> properties,
        Addressing addressing) {

    /** @param defaultTopic stands for a blank template */
    record Addressing(Setting<Template> topicKey, Setting<Template> recordKey, String defaultTopic) {
        String topicOf(Row row) {
            return orDefault(row.address(topicKey));
        }

        /** Nothing if the topic has tokens. */
        Optional<String> fixedTopicOf(Subscription subscription) {
            Optional<Template> template = subscription.settings().find(topicKey);
            String text = template.map(Template::text).orElse("");
            return text.equals(template.map(Template::literalText).orElse(""))
                    ? Optional.of(orDefault(text))
                    : Optional.empty();
        }

        private String orDefault(String topic) {
            return topic.isBlank() ? defaultTopic : topic.strip();
        }
    }

    long number(String property) {
        return Long.parseLong(requireNonNull(properties.get(property)));
    }
}
