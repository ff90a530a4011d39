package io.tagwell.runtime.settings;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Setting.Trait;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Describes settings in JSON, for building forms. */
public final class SettingsForm {
    private static final ObjectMapper JSON = new ObjectMapper();

    private SettingsForm() {}

    /**
     * One object for each setting: {@code key}, {@code type}, {@code help}, the flags {@code required}, {@code secret},
     * {@code address}, {@code multiline} and {@code administratorOnly}, and where they apply {@code default}, {@code min}, {@code max},
     * {@code options} and {@code members}.
     */
    public static ArrayNode describe(List<Setting<?>> settings) {
        ArrayNode form = JsonNodeFactory.instance.arrayNode();
        for (Setting<?> setting : settings) {
            ObjectNode field = form.addObject().put("key", setting.key());
            describeShape(setting.shape(), field);
            field.put("help", setting.helpText());
            for (Trait trait : Trait.values()) {
                String flag = trait == Trait.ADMINISTRATOR_ONLY
                        ? "administratorOnly"
                        : trait.name().toLowerCase(Locale.ROOT);
                field.put(flag, setting.is(trait));
            }
            if (!setting.is(Trait.SECRET)) {
                setting.defaultValue().ifPresent(value -> field.set("default", JSON.valueToTree(typed(value))));
            }
        }
        return form;
    }

    /** Bound values as the operator would type them, with defaults filled in and secrets masked. */
    public static ObjectNode values(List<Setting<?>> settings, Settings bound) {
        ObjectNode values = JsonNodeFactory.instance.objectNode();
        for (Setting<?> setting : settings) {
            Object value = bound.find(setting).orElse(null);
            if (value == null) {
                values.putNull(setting.key());
            } else if (setting.is(Trait.SECRET)) {
                values.put(setting.key(), BoundSettings.MASK);
            } else if (setting.shape() instanceof Shape.Group group) {
                values.set(setting.key(), values(group.members(), (Settings) value));
            } else if (setting.shape() instanceof Shape.GroupList list) {
                ArrayNode items = values.putArray(setting.key());
                ((List<?>) value).forEach(item -> items.add(values(list.members(), (Settings) item)));
            } else {
                values.set(setting.key(), JSON.valueToTree(typed(value)));
            }
        }
        return values;
    }

    private static void describeShape(Shape shape, ObjectNode field) {
        if (shape instanceof Shape.WholeNumber range) {
            field.put("type", "integer").put("min", range.min()).put("max", range.max());
        } else if (shape instanceof Shape.TimeSpan range) {
            field.put("type", "duration")
                    .put("min", Durations.format(range.min()))
                    .put("max", Durations.format(range.max()));
        } else if (shape instanceof Shape.Choice choice) {
            ArrayNode options = field.put("type", "choice").putArray("options");
            choice.options().forEach(option -> options.add(Names.of(option)));
        } else if (shape instanceof Shape.Group group) {
            field.put("type", "group").set("members", describe(group.members()));
        } else if (shape instanceof Shape.GroupList list) {
            field.put("type", "groupList").set("members", describe(list.members()));
        } else if (shape instanceof Shape.Flag) {
            field.put("type", "flag");
        } else if (shape instanceof Shape.Tokens) {
            field.put("type", "template");
        } else if (shape instanceof Shape.TextList) {
            field.put("type", "textList");
        } else {
            field.put("type", shape instanceof Shape.TextMap ? "textMap" : "text");
        }
    }

    /** A value as the operator would type it. */
    private static Object typed(Object value) {
        if (value instanceof Duration duration) {
            return Durations.format(duration);
        } else if (value instanceof Template template) {
            return template.text();
        }
        return value instanceof Enum<?> option ? Names.of(option) : value;
    }
}
