package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Template;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every way by which a message can leave the hub for a broker and come back. It finds loops by following topics in
 * thought, never by looking at payloads, so no message is ever dropped for resembling an earlier one. Immutable.
 */
record Routes(List<Inlet> inlets, List<Outlet> outlets) {
    /** A topic that has come back this often, each time under a new name, is taken to come back for ever. */
    private static final int MAX_TRIPS = 32;

    private static final int EXAMPLE_LEVELS = 8;
    private static final Pattern TOKEN = Pattern.compile("\\[\\[|]]|\\[[^\\[\\]]*]");
    private static final Pattern TOPIC_TOKEN = Pattern.compile("(?i)\\[\\s*topic\\s*\\.\\s*(path|\\d+)\\s*]");

    /** The hub's {@code topic} is published as {@code published}, and a source brings that in. */
    private record Trip(String topic, Outlet outlet, String published, Inlet inlet) {
        @Override
        public String toString() {
            return "destination " + outlet.id() + " publishes '" + topic + "' to "
                    + outlet.broker().label() + " as '" + published + "', which source " + inlet.id() + " reads";
        }
    }

    /** Why this destination must not run beside the others, if it must not. */
    Optional<String> objection(Outlet outlet) {
        return clientIdClash(outlet)
                .or(() -> examples(outlet)
                        .flatMap(topic -> loop(outlet, topic).stream())
                        .findFirst());
    }

    private Optional<String> clientIdClash(Outlet outlet) {
        Stream<String> sources = inlets.stream()
                .filter(other -> other.broker().sameAs(outlet.broker())
                        && other.clientId().equals(outlet.clientId()))
                .map(other -> "source " + other.id());
        Stream<String> destinations = outlets.stream()
                .filter(other -> !other.id().equals(outlet.id()))
                .filter(other -> other.broker().sameAs(outlet.broker())
                        && other.clientId().equals(outlet.clientId()))
                .map(other -> "destination " + other.id());
        return Stream.concat(sources, destinations).findFirst().map(other -> clash(outlet.clientId(), other));
    }

    static String clash(String clientId, String other) {
        return "The ClientId '" + clientId + "' is also that of " + other
                + " on this broker, and each would throw the other off: give this one its own";
    }

    /** A loop passes through the hub on a topic that a source reads and the destination sends. */
    private Stream<String> examples(Outlet outlet) {
        return outlet.subscriptions().stream()
                .flatMap(subscription -> subscription.topicFilter().stream())
                .flatMap(sent -> inlets.stream()
                        .flatMap(inlet -> inlet.filters().stream())
                        .flatMap(read -> Overlap.examples(sent, read.topics(), EXAMPLE_LEVELS).stream()))
                .distinct();
    }

    /** Whether any source reads anything from this broker. */
    boolean comesBackFrom(BrokerAddress broker) {
        return inlets.stream().anyMatch(inlet -> inlet.broker().sameAs(broker));
    }

    /** For a real row, whose address may hold values or levels that no example had. */
    Optional<String> loopOfRow(Outlet outlet, Row row, String published) {
        return tripsOf(row.instance(), outlet, published)
                .findFirst()
                .flatMap(trip -> published.equals(row.instance())
                        ? Optional.of(describe(List.of(trip)))
                        : loop(outlet, published));
    }

    private Optional<String> loop(Outlet outlet, String topic) {
        List<Trip> path = new ArrayList<>();
        if (!goesOnForEver(topic, path, new HashSet<>())) {
            return Optional.empty();
        }
        // A destination that only feeds a loop of others is not the one to stop.
        boolean inIt = path.subList(MAX_TRIPS / 2, MAX_TRIPS).stream()
                .anyMatch(trip -> trip.outlet().id().equals(outlet.id()));
        return inIt ? Optional.of(describe(path)) : Optional.empty();
    }

    private boolean goesOnForEver(String topic, List<Trip> path, Set<String> deadEnds) {
        if (path.size() == MAX_TRIPS) {
            return true;
        }
        if (deadEnds.contains(topic)) {
            return false;
        }
        for (Trip trip : tripsOf(topic)) {
            path.add(trip);
            // A template may double a topic each time round: its start is enough to follow it.
            String next =
                    trip.published().substring(0, Math.min(trip.published().length(), 1 << 16));
            if (goesOnForEver(next, path, deadEnds)) {
                return true;
            }
            path.remove(path.size() - 1);
        }
        deadEnds.add(topic);
        return false;
    }

    private List<Trip> tripsOf(String topic) {
        List<Trip> trips = new ArrayList<>();
        for (Outlet outlet : outlets) {
            for (Subscription subscription : outlet.subscriptions()) {
                if (subscription
                        .topicFilter()
                        .filter(filter -> filter.matches(topic))
                        .isPresent()) {
                    address(subscription, topic)
                            .flatMap(published ->
                                    tripsOf(topic, outlet, published).findFirst())
                            .ifPresent(trips::add);
                }
            }
        }
        return trips;
    }

    private Stream<Trip> tripsOf(String topic, Outlet outlet, String published) {
        return inlets.stream()
                .filter(inlet -> inlet.reads(outlet.broker(), published))
                .map(inlet -> new Trip(topic, outlet, published, inlet));
    }

    /** A token that needs a message's values gives one level of unknown text. A missing level gives no address. */
    private static Optional<String> address(Subscription subscription, String topic) {
        Template template = subscription.settings().get(Keys.TOPIC);
        return subscription.resolve(template, topic).or(() -> {
            String[] levels = topic.split("/", -1);
            StringBuilder result = new StringBuilder();
            Matcher token = TOKEN.matcher(template.text());
            while (token.find()) {
                Matcher ofTopic = TOPIC_TOKEN.matcher(token.group());
                String value = token.group().length() == 2 ? token.group().substring(1) : Overlap.ANY_LEVEL;
                if (ofTopic.matches() && ofTopic.group(1).equalsIgnoreCase("path")) {
                    value = topic;
                } else if (ofTopic.matches()) {
                    int level = Integer.parseInt(ofTopic.group(1));
                    if (level > levels.length) {
                        return Optional.empty();
                    }
                    value = levels[level - 1];
                }
                token.appendReplacement(result, Matcher.quoteReplacement(value));
            }
            return Optional.of(token.appendTail(result).toString());
        });
    }

    private static String describe(List<Trip> path) {
        Set<String> told = new HashSet<>();
        String round = path.stream()
                .takeWhile(trip -> told.add(trip.outlet().id()))
                .map(Trip::toString)
                .collect(Collectors.joining("; "));
        return "Messages would loop for ever: " + round
                + ", and so on. Narrow a TopicFilter, or publish to other topics.";
    }
}
