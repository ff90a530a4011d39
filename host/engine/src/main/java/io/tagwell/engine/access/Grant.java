package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The filters of one right, before a connection's client ID is known. */
final class Grant {
    private static final Pattern CLIENT_ID = Pattern.compile("\\{clientId}", Pattern.CASE_INSENSITIVE);

    private final List<TopicFilter> fixed = new ArrayList<>();
    private final List<String> personal = new ArrayList<>();
    private final List<TopicFilter> ofErrors;

    Grant(List<TopicFilter> filters) {
        for (TopicFilter filter : filters) {
            if (CLIENT_ID.matcher(filter.toString()).find()) {
                personal.add(filter.toString());
            } else {
                fixed.add(filter);
            }
        }
        ofErrors = fixed.stream().filter(Namespace::namesErrors).toList();
    }

    /** Those that the administrator has aimed at other clients' refusals. No client ID can make one. */
    List<TopicFilter> ofErrors() {
        return ofErrors;
    }

    /**
     * What a filter comes to for a client of this workspace: one that starts with {@code mHv1.0} is narrowed to the
     * workspace, and any other is read from the workspace down.
     *
     * @throws IllegalArgumentException with a message for the operator
     */
    static TopicFilter confine(String text, @Nullable String workspace) {
        TopicFilter filter = TopicFilter.parse(text);
        if (workspace == null) {
            return filter;
        }
        List<String> levels = filter.levels();
        if (levels.size() > 1 && levels.get(0).equals(Namespace.ROOT)) {
            if (!List.of(workspace, "+", "#").contains(levels.get(1))) {
                throw new IllegalArgumentException(
                        "The filter '" + text + "' is outside " + Namespace.prefix(workspace));
            }
            levels = levels.subList(levels.get(1).equals("#") ? 1 : 2, levels.size());
        }
        return TopicFilter.parse(Namespace.prefix(workspace) + String.join("/", levels));
    }

    /** Connections share one list unless a filter names the client ID. */
    List<TopicFilter> filtersFor(String clientId) {
        if (personal.isEmpty() || !Namespace.isOneLevel(clientId)) {
            return fixed;
        }
        // As a first level, these would open the broker's topics, every workspace, or every device's errors.
        boolean opensTree =
                clientId.startsWith("$") || clientId.equals(Namespace.ROOT) || clientId.equals(Namespace.ERRORS);
        List<TopicFilter> filters = new ArrayList<>(fixed);
        for (String template : personal) {
            String text = CLIENT_ID.matcher(template).replaceAll(Matcher.quoteReplacement(clientId));
            boolean tooLong = text.getBytes(UTF_8).length > 65_535;
            if (!tooLong && !(opensTree && CLIENT_ID.matcher(template).lookingAt())) {
                filters.add(TopicFilter.parse(text));
            }
        }
        return filters;
    }
}
