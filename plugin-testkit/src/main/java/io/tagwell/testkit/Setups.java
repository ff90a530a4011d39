package io.tagwell.testkit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.SubscriptionKeys;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Turns the JSON of a record's {@code config} into what a factory is given, with the hub's own binder and then the
 * factory's {@code validate}. Single quotes may stand for double ones. Broker definitions are not merged in.
 */
public final class Setups {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private static final String SUBSCRIPTIONS = "Subscriptions";

    private Setups() {}

    /** @throws IllegalArgumentException with every error, if there is one */
    public static DestinationSetup destination(DestinationFactory factory, String config) {
        return checked(problems -> bind(factory, config, problems));
    }

    /** @throws IllegalArgumentException with every error, if there is one */
    public static Settings source(SourceFactory factory, String config) {
        return checked(problems -> bind(factory, config, problems));
    }

    /** The errors and warnings that an operator would see. */
    public static ProblemList problems(DestinationFactory factory, String config) {
        ProblemList problems = new ProblemList();
        bind(factory, config, problems);
        return problems;
    }

    /** The errors and warnings that an operator would see. */
    public static ProblemList problems(SourceFactory factory, String config) {
        ProblemList problems = new ProblemList();
        bind(factory, config, problems);
        return problems;
    }

    private static <T> T checked(Function<ProblemList, T> binding) {
        ProblemList problems = new ProblemList();
        T bound = binding.apply(problems);
        if (problems.hasErrors()) {
            throw new IllegalArgumentException(problems.errorText());
        }
        return bound;
    }

    private static Settings bind(SourceFactory factory, String config, ProblemList problems) {
        Settings settings = SettingsBinder.bind(factory.descriptor().settings(), parse(config), "", problems);
        if (!problems.hasErrors()) {
            factory.validate(settings, problems);
        }
        return settings;
    }

    private static DestinationSetup bind(DestinationFactory factory, String config, ProblemList problems) {
        DestinationDescriptor descriptor = factory.descriptor();
        ObjectNode json = parse(config);
        JsonNode entries = take(json, List.of(SUBSCRIPTIONS)).path(SUBSCRIPTIONS);
        BoundSettings settings = SettingsBinder.bind(descriptor.settings(), json, "", problems);
        List<Subscription> subscriptions = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : entries.properties()) {
            String path = SUBSCRIPTIONS + ":" + entry.getKey();
            ObjectNode keys = (ObjectNode) entry.getValue();
            ObjectNode hostKeys =
                    take(keys, SubscriptionKeys.ALL.stream().map(Setting::key).toList());
            Selection selection = SubscriptionKeys.selection(hostKeys, path, problems);
            BoundSettings own = SettingsBinder.bind(descriptor.subscriptionSettings(), keys, path, problems);
            if (selection != null) {
                subscriptions.add(
                        SubscriptionKeys.bind(entry.getKey(), selection, descriptor, settings, own, path, problems));
            }
        }
        DestinationSetup setup = new DestinationSetup(settings, subscriptions);
        if (!problems.hasErrors()) {
            factory.validate(setup, problems);
        }
        return setup;
    }

    private static ObjectNode take(ObjectNode from, List<String> keys) {
        ObjectNode taken = JSON.createObjectNode();
        for (String typed : from.properties().stream().map(Map.Entry::getKey).toList()) {
            keys.stream().filter(typed::equalsIgnoreCase).forEach(key -> taken.set(key, from.remove(typed)));
        }
        return taken;
    }

    private static ObjectNode parse(String config) {
        try {
            return JSON.readValue(config, ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("The config is not a JSON object: " + e.getMessage(), e);
        }
    }
}
