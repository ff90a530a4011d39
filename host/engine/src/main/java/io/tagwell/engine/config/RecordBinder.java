package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.SubscriptionKeys;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes of resolved records what the engine runs, and adds the host's and the plugins' own rules to their problems.
 * One is used for one pass over the records.
 */
final class RecordBinder {
    /** Shorter than for other calls: every change of configuration waits behind this one, which does no I/O. */
    private static final Duration VALIDATE_TIMEOUT = Duration.ofSeconds(10);

    private static final String SUBSCRIPTIONS = Names.join(RecordKeys.CONFIG, RecordKeys.SUBSCRIPTIONS);

    private final BackpressureMode hubMode;
    private final Map<Object, List<Problem>> earlierVerdicts;
    private final Map<Object, List<Problem>> verdicts = new HashMap<>();

    /** @param earlierVerdicts those of the pass before, so that a plugin is asked only about what changed */
    RecordBinder(BackpressureMode hubMode, Map<Object, List<Problem>> earlierVerdicts) {
        this.hubMode = hubMode;
        this.earlierVerdicts = earlierVerdicts;
    }

    /** What plugins said in this pass, by binding. */
    Map<Object, List<Problem>> verdicts() {
        return Map.copyOf(verdicts);
    }

    SourceConfig source(Resolved record, Overrides overrides) {
        SourceConfig.Binding binding = null;
        Plugin<?, ?> plugin = record.plugin();
        if (plugin != null && !record.problems().hasErrors()) {
            SourceFactory factory = (SourceFactory) plugin.factory();
            Settings settings = values(((SourceDescriptor) plugin.descriptor()).settings(), record.config());
            binding = new SourceConfig.Binding(factory, settings);
            ask(record, factory, binding, problems -> factory.validate(settings, problems));
        }
        ProblemList problems = explained(record, overrides);
        return new SourceConfig(
                record.id(),
                record.name(),
                record.type(),
                record.enabled(),
                problems.hasErrors() ? null : binding,
                problems.errorText(),
                texts(problems.warnings()));
    }

    DestinationConfig destination(Resolved record, Overrides overrides) {
        Settings host = SettingsBinder.bind(
                RecordKeys.DESTINATION,
                Trees.only(RecordKeys.DESTINATION, record.config()),
                RecordKeys.CONFIG,
                record.problems());
        List<DestinationConfig.Entry> entries = entries(record);
        Plugin<?, ?> plugin = record.plugin();
        DestinationConfig.Binding binding = plugin == null || entries == null ? null : bind(record, plugin, entries);
        ProblemList problems = explained(record, overrides);
        return new DestinationConfig(
                record.id(),
                record.name(),
                record.type(),
                record.enabled(),
                host.find(RecordKeys.BACKPRESSURE_MODE).orElse(hubMode),
                host.find(RecordKeys.MAX_BACKLOG_BYTES).orElse(Long.MAX_VALUE),
                entries,
                problems.hasErrors() ? null : binding,
                problems.errorText(),
                texts(problems.warnings()));
    }

    static ProblemList explained(Resolved record, Overrides overrides) {
        ProblemList explained = new ProblemList();
        record.problems().all().forEach(problem -> explained.add(overrides.explain(problem)));
        return explained;
    }

    /** The values of these keys alone. The record's faults have been reported already. */
    static BoundSettings values(List<Setting<?>> settings, JsonNode json) {
        return SettingsBinder.bind(settings, Trees.only(settings, json), "", new ProblemList());
    }

    private static @Nullable List<DestinationConfig.Entry> entries(Resolved record) {
        JsonNode named = Trees.child(record.config(), RecordKeys.SUBSCRIPTIONS);
        List<DestinationConfig.Entry> entries = new ArrayList<>();
        named.forEachEntry((name, json) -> {
            if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
                record.problems().error(SUBSCRIPTIONS, "A subscription needs a name, without control characters");
            } else if (!json.isNull()) {
                String path = Names.join(SUBSCRIPTIONS, name);
                entries.add(new DestinationConfig.Entry(name, selection(json, path, record.problems())));
            }
        });
        if (entries.isEmpty()) {
            record.problems()
                    .error(
                            SUBSCRIPTIONS,
                            "At least one is required, under a name of its own, as in"
                                    + " {\"all\": {\"Mode\": \"Topic\", \"TopicFilter\": \"#\"}}");
        }
        return named.isObject() ? List.copyOf(entries) : null;
    }

    private static @Nullable Selection selection(JsonNode json, String path, ProblemList record) {
        return SubscriptionKeys.selection(
                json.isObject() ? Trees.only(RecordKeys.SUBSCRIPTION, json) : json, path, record);
    }

    private DestinationConfig.@Nullable Binding bind(
            Resolved record, Plugin<?, ?> plugin, List<DestinationConfig.Entry> entries) {
        DestinationDescriptor descriptor = (DestinationDescriptor) plugin.descriptor();
        BoundSettings settings = values(descriptor.settings(), record.config());
        JsonNode named = Trees.child(record.config(), RecordKeys.SUBSCRIPTIONS);
        List<BoundSubscription> subscriptions = new ArrayList<>();
        for (DestinationConfig.Entry entry : entries) {
            Selection selection = entry.selection();
            if (selection == null) {
                continue;
            }
            BoundSettings own = values(descriptor.subscriptionSettings(), named.path(entry.name()));
            String path = Names.join(SUBSCRIPTIONS, entry.name());
            subscriptions.add(
                    SubscriptionKeys.bind(entry.name(), selection, descriptor, settings, own, path, record.problems()));
        }
        if (record.problems().hasErrors()) {
            return null;
        }
        DestinationFactory factory = (DestinationFactory) plugin.factory();
        DestinationConfig.Binding binding =
                new DestinationConfig.Binding(factory, settings, List.copyOf(subscriptions));
        ask(record, factory, binding, problems -> factory.validate(binding.setup(), problems));
        return binding;
    }

    private void ask(Resolved record, Object factory, Object binding, Consumer<Problems> validate) {
        List<Problem> verdict = verdicts.computeIfAbsent(
                binding,
                key -> earlierVerdicts.containsKey(key) ? earlierVerdicts.get(key) : call(record, factory, validate));
        for (Problem problem : verdict) {
            String message =
                    BoundSettings.scrub(problem.message(), record.bound().secrets());
            record.problems().add(new Problem(Names.join(RecordKeys.CONFIG, problem.path()), message, problem.error()));
        }
    }

    private static List<Problem> call(Resolved record, Object factory, Consumer<Problems> validate) {
        try {
            return PluginThread.callOnce("validate-" + record.id(), factory, VALIDATE_TIMEOUT, () -> {
                ProblemList problems = new ProblemList();
                validate.accept(problems);
                return problems.all();
            });
        } catch (PluginFailure failure) {
            return List.of(new Problem("", "The plugin could not check this record: " + failure.reason(), true));
        }
    }

    private static List<String> texts(List<Problem> problems) {
        return problems.stream().map(Problem::toString).toList();
    }
}
