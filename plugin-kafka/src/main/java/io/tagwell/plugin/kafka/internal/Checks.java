package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Validation that both types share. */
final class Checks {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]*");

    private Checks() {}

    static void required(Settings settings, List<Setting<String>> keys, String message, Problems problems) {
        keys.stream().filter(key -> settings.given(key).isEmpty()).forEach(key -> problems.error(key.key(), message));
    }

    static void topic(Subscription subscription, Target.Addressing addressing, int maxLength, Problems problems) {
        String path = path(subscription, addressing.topicKey());
        Optional<Template> template = subscription.settings().find(addressing.topicKey());
        Optional<String> fixed = addressing.fixedTopicOf(subscription);
        String typed =
                fixed.or(() -> template.map(Template::literalText)).orElse("").strip();
        if (!NAME.matcher(typed).matches()) {
            problems.error(path, "A name has only letters, digits, dots, underscores and hyphens");
        } else if (typed.length() > maxLength) {
            problems.error(path, "A name has at most " + maxLength + " characters");
        } else if (fixed.isPresent() && (typed.equals(".") || typed.equals(".."))) {
            problems.error(path, "A name is not . or ..");
        }
    }

    static String path(Subscription subscription, Setting<?> key) {
        return "Subscriptions:" + subscription.name() + ":" + key.key();
    }
}
