package io.tagwell.engine.config;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Setting.Trait;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one who is no administrator from the settings that are {@link Trait#ADMINISTRATOR_ONLY}. It compares bound
 * values, which are what a plugin gets, so no spelling and no broker definition is a way round it.
 */
record AdministratorSettings(Records before, Records after) {
    private static final String REFUSAL = "Only an administrator may set, change or remove this";

    /** @param shared whether it is that of the broker definition, where only an administrator can have put it */
    private record Value(Object value, boolean shared) {}

    /**
     * @param was null if the record is new
     * @throws ConfigException.Forbidden naming each setting
     */
    void guard(Section section, @Nullable Resolved was, Resolved now, SentRecord sent) {
        List<Problem> problems = changes(was != null && was.type().equals(now.type()) ? was : null, now);
        if (problems.isEmpty()) {
            // Even the right secret is refused: it would confirm a guess, and let the secret move to another address.
            sent.givenSecrets().stream()
                    .filter(path -> isAdministrators(now.declared(), path))
                    .forEach(path -> problems.add(new Problem(Trees.text(path), REFUSAL, true)));
        }
        if (section == Section.BROKERS) {
            for (Section users : List.of(Section.SOURCES, Section.DESTINATIONS)) {
                after.usersOf(now.id(), users).stream()
                        .filter(user -> user.plugin() == null
                                || !changes(before.resolve(users, user.id()), user)
                                        .isEmpty())
                        .forEach(user -> problems.add(usedBy(users, user)));
            }
        }
        if (!problems.isEmpty()) {
            throw new ConfigException.Forbidden(problems);
        }
    }

    private List<Problem> changes(@Nullable Resolved was, Resolved now) {
        Map<String, Value> old = was == null ? Map.of() : values(was, before);
        Map<String, Value> wanted = values(now, after);
        boolean moved = was != null && !was.addresses().equals(now.addresses());
        Set<String> paths = new TreeSet<>(old.keySet());
        paths.addAll(wanted.keySet());
        List<Problem> problems = new ArrayList<>();
        for (String path : paths) {
            Object own = own(wanted.get(path));
            if (!Objects.equals(own(old.get(path)), own)) {
                problems.add(new Problem(path, REFUSAL, true));
            } else if (moved && own != null) {
                problems.add(new Problem(
                        path, "While this is set, only an administrator may change an address or TLS setting", true));
            }
        }
        return problems;
    }

    private static boolean isAdministrators(List<Setting<?>> declared, List<String> path) {
        if (path.isEmpty()) {
            return false;
        }
        List<String> rest = path.subList(1, path.size());
        for (Setting<?> setting : declared) {
            if (setting.key().equalsIgnoreCase(path.get(0))) {
                return setting.is(Trait.ADMINISTRATOR_ONLY)
                        || (setting.shape() instanceof Shape.Group group && isAdministrators(group.members(), rest))
                        || (setting.shape() instanceof Shape.GroupList list && isAdministrators(list.members(), rest));
            }
        }
        // A place in a list.
        return isAdministrators(declared, rest);
    }

    private static @Nullable Object own(@Nullable Value value) {
        return value == null || value.shared() ? null : value.value();
    }

    private static Problem usedBy(Section users, Resolved user) {
        String why = user.plugin() == null
                ? "whose plugin is not loaded to tell what it may set"
                : "where this change touches an administrator's setting";
        return new Problem(
                "",
                "Only an administrator may change this, as it is used by the " + users.noun + " " + user.id() + ", "
                        + why,
                true);
    }

    /** By path, without those that are blank or as by default. */
    private static Map<String, Value> values(Resolved record, Records records) {
        Map<String, Value> values = new TreeMap<>();
        collect(record.declared(), record.bound(), "", records, values);
        return values;
    }

    private static void collect(
            List<Setting<?>> declared, Settings bound, String path, Records records, Map<String, Value> values) {
        for (Setting<?> setting : declared) {
            String place = Names.join(path, setting.key());
            Object value = bound.find(setting).orElse(null);
            if (value != null && setting.is(Trait.ADMINISTRATOR_ONLY)) {
                if (!isUnset(setting, value)) {
                    values.put(
                            place,
                            new Value(
                                    value,
                                    inDefinition(setting, declared, bound, records)
                                            .equals(Optional.of(value))));
                }
            } else if (value instanceof Settings members && setting.shape() instanceof Shape.Group group) {
                collect(group.members(), members, place, records, values);
            } else if (value instanceof List<?> items && setting.shape() instanceof Shape.GroupList list) {
                for (int i = 0; i < items.size(); i++) {
                    collect(list.members(), (Settings) items.get(i), place + ":" + i, records, values);
                }
            }
        }
    }

    private static boolean isUnset(Setting<?> setting, Object value) {
        Optional<?> byDefault = RecordBinder.values(List.of(setting), Document.JSON.createObjectNode())
                .find(setting);
        return byDefault.isPresent() ? byDefault.get().equals(value) : value.equals("");
    }

    /** The value under this key in the definition that these settings name, if it needs an administrator there too. */
    private static Optional<Object> inDefinition(
            Setting<?> setting, List<Setting<?>> declared, Settings bound, Records records) {
        if (!BrokerReferences.takesBroker(declared)) {
            return Optional.empty();
        }
        return BrokerSettings.ALL.stream()
                .filter(key -> key.is(Trait.ADMINISTRATOR_ONLY) && key.key().equals(setting.key()))
                .findFirst()
                .flatMap(key -> bound.find(BrokerSettings.BROKER)
                        .flatMap(records::brokerNamed)
                        .flatMap(name ->
                                records.resolve(Section.BROKERS, name).bound().find(key)));
    }
}
