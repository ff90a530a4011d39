package io.tagwell.runtime.row;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import io.tagwell.runtime.template.TokenTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keys that every subscription has, and the host's rules for them. */
public final class SubscriptionKeys {
    private enum PayloadFormat {
        JSON,
        RAW
    }

    private static final Setting<Mode> MODE =
            Setting.choice("Mode", Mode.class).withDefault(Mode.TOPIC).help("What the subscription selects.");
    private static final Setting<String> FILTER =
            Setting.text("TopicFilter").help("In Topic mode, the topics to send, with + and # as in MQTT.");
    private static final Setting<PayloadFormat> FORMAT = Setting.choice("PayloadFormat", PayloadFormat.class)
            .withDefault(PayloadFormat.JSON)
            .help("Json sends rows. In Topic mode, Raw sends each message's own bytes.");
    private static final Setting<Boolean> FULL_ROW = Setting.flag("EmitFullRow")
            .advanced()
            .help("Sends every column in each row, not only those that arrived. On by default, but for Topic mode.");
    private static final Setting<Boolean> WATERMARKS = Setting.flag("IncludeWatermarks", false)
            .advanced()
            .help("Adds the watermark to each row, and sends heartbeat rows.");
    private static final Setting<String> BRANCH =
            Setting.text("Branch").advanced().withDefault("main").help("The model's branch.");
    private static final Setting<String> DOMAIN =
            Setting.text("Domain").advanced().withDefault("default").help("The model's domain.");
    private static final Setting<Selection.EnumValues> ENUMS = Setting.choice("EnumValues", Selection.EnumValues.class)
            .advanced()
            .withDefault(Selection.EnumValues.KEY)
            .help("How the model's enumerations are written.");
    private static final Setting<String> TYPE = Setting.text("TypeUri").help("A type in the model.");
    private static final Setting<String> INSTANCE = Setting.text("InstanceUri").help("An instance in the model.");
    private static final Setting<String> PROPERTY = Setting.text("PropertyUri").help("A property in the model.");

    /** What every subscription takes besides its plugin's keys. */
    public static final List<Setting<?>> ALL =
            List.of(MODE, FILTER, FORMAT, FULL_ROW, WATERMARKS, BRANCH, DOMAIN, ENUMS, TYPE, INSTANCE, PROPERTY);

    private SubscriptionKeys() {}

    /**
     * Reads a subscription's host keys.
     *
     * @return null if they are too faulty to tell which rows are meant
     */
    public static @Nullable Selection selection(JsonNode hostKeys, String path, ProblemList record) {
        ProblemList problems = new ProblemList();
        Settings keys = SettingsBinder.bind(ALL, hostKeys, path, problems);
        Selection selection = problems.hasErrors() ? null : selection(keys, path, problems);
        problems.all().forEach(record::add);
        return problems.hasErrors() ? null : selection;
    }

    private static Selection selection(Settings keys, String path, Problems problems) {
        Mode mode = keys.get(MODE);
        List<Setting<String>> needed = switch (mode) {
            case TOPIC -> List.of(FILTER);
            case TYPE, TYPE_DESCRIPTION -> List.of(TYPE);
            case TYPE_PROPERTY -> List.of(TYPE, PROPERTY);
            case INSTANCE -> List.of(INSTANCE);
            case INSTANCE_PROPERTY -> List.of(INSTANCE, PROPERTY);
        };
        Map<Setting<String>, String> given = new HashMap<>();
        for (Setting<String> key : List.of(FILTER, TYPE, INSTANCE, PROPERTY)) {
            Optional<String> text = keys.find(key).filter(typed -> !typed.isBlank());
            if (needed.contains(key) && text.isPresent()) {
                given.put(key, text.get());
            } else if (needed.contains(key)) {
                problems.error(Names.join(path, key.key()), "A value is required in " + Names.of(mode) + " mode");
            } else if (text.isPresent()) {
                problems.warning(Names.join(path, key.key()), "Has no effect in " + Names.of(mode) + " mode");
            }
        }
        boolean raw = keys.get(FORMAT) == PayloadFormat.RAW;
        if (raw && mode != Mode.TOPIC) {
            problems.error(Names.join(path, FORMAT.key()), "Only Topic mode has Raw payloads");
        }
        boolean values = mode != Mode.TYPE_DESCRIPTION;
        return new Selection(
                mode,
                filter(given.get(FILTER), Names.join(path, FILTER.key()), problems),
                keys.get(BRANCH).isBlank() ? "main" : keys.get(BRANCH).strip(),
                keys.get(DOMAIN).isBlank() ? "default" : keys.get(DOMAIN).strip(),
                given.getOrDefault(TYPE, "").strip(),
                given.getOrDefault(INSTANCE, "").strip(),
                given.getOrDefault(PROPERTY, "").strip(),
                raw,
                values && keys.find(FULL_ROW).orElse(mode != Mode.TOPIC),
                values && keys.get(WATERMARKS),
                keys.get(ENUMS));
    }

    private static @Nullable TopicFilter filter(@Nullable String text, String path, Problems problems) {
        // Legal in MQTT, but far likelier a slip that would match nothing and say nothing.
        if (text != null && !text.equals(text.strip())) {
            problems.warning(path, "The filter starts or ends with a space, so it matches only topics that do");
        }
        try {
            return text == null ? null : TopicFilter.parse(text);
        } catch (IllegalArgumentException fault) {
            problems.error(path, String.valueOf(fault.getMessage()));
            return null;
        }
    }

    /**
     * Joins a selection to its plugin's keys, and reports what does not fit together.
     *
     * @param destination the values of the descriptor's settings
     * @param own the values of its subscription settings
     */
    public static BoundSubscription bind(
            String name,
            Selection selection,
            DestinationDescriptor descriptor,
            BoundSettings destination,
            BoundSettings own,
            String path,
            Problems problems) {
        if (selection.raw() && !descriptor.takesRawPayloads()) {
            problems.error(
                    Names.join(path, FORMAT.key()),
                    "A " + descriptor.type() + " destination takes rows, not Raw payloads");
        }
        Map<String, TokenTemplate> templates = new TreeMap<>();
        addTemplates(descriptor.settings(), destination, selection.mode(), templates);
        addTemplates(descriptor.subscriptionSettings(), own, selection.mode(), templates);
        templates.forEach((key, template) -> {
            if (selection.mode() == Mode.TYPE_DESCRIPTION && template.variesByInstance() && !template.isKey()) {
                problems.error(
                        Names.join(path, key),
                        "A description has no instance, so '" + template.text()
                                + "' cannot name one or its topic. Use [type.name] or [type.uri]");
            }
        });
        return new BoundSubscription(name, selection, own, templates);
    }

    private static void addTemplates(
            List<Setting<?>> declared, BoundSettings values, Mode mode, Map<String, TokenTemplate> templates) {
        Map<String, TokenTemplate> typed = values.templates();
        templates.putAll(typed);
        for (Setting<?> setting : declared) {
            TokenTemplate template = typed.get(setting.key());
            if (setting.shape() instanceof Setting.Shape.Tokens shape
                    && shape.role() == Setting.Shape.Role.IDENTITY
                    && (template == null || template.text().isBlank())) {
                String identity = switch (mode) {
                    case TOPIC -> "[topic.path]";
                    case TYPE_DESCRIPTION -> "[type.@name]";
                    default -> "[instance.@uri]";
                };
                templates.put(setting.key(), TokenTemplate.parse(identity, shape));
            }
        }
    }
}
