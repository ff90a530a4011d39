package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.runtime.settings.Names;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** How a source's or destination's {@code config} names broker definitions, and what it inherits from them. */
record BrokerReferences(Records records, Problems problems) {
    /** Fills in what every named definition gives, and tells which secrets came from one. */
    Set<String> fillIn(List<Setting<?>> keys, ObjectNode config) {
        Set<String> inheritedSecrets = new TreeSet<>(inherit(keys, config, RecordKeys.CONFIG));
        for (Setting<?> key : keys) {
            if (Fields.isBrokerList(key) && key.shape() instanceof Setting.Shape.GroupList list) {
                inheritedSecrets.addAll(inheritInList(list.members(), config));
            }
        }
        return inheritedSecrets;
    }

    /** A {@code config} that names the same definitions, and overrides nothing of them. */
    static ObjectNode only(JsonNode config) {
        ObjectNode bare = Document.JSON.createObjectNode().put(BrokerSettings.BROKER.key(), brokerOf(config));
        for (JsonNode entry : brokerList(config)) {
            String name = brokerOf(entry);
            bare.withArrayProperty(BrokerSettings.BROKERS).add(name.isEmpty() ? entry : TextNode.valueOf(name));
        }
        return bare;
    }

    /** As {@link #inherit} for each entry of {@code Brokers}, where a name alone stands for that definition. */
    private Set<String> inheritInList(List<Setting<?>> keys, ObjectNode config) {
        Set<String> inheritedSecrets = new TreeSet<>();
        ArrayNode entries = brokerList(config);
        config.set(Trees.keyIn(config, BrokerSettings.BROKERS), entries);
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).isTextual()) {
                entries.set(i, entries.objectNode().set(BrokerSettings.BROKER.key(), entries.get(i)));
            }
            String place = Names.join(BrokerSettings.BROKERS, Integer.toString(i));
            if (entries.get(i) instanceof ObjectNode entry) {
                inherit(keys, entry, Names.join(RecordKeys.CONFIG, place))
                        .forEach(key -> inheritedSecrets.add(Names.join(place, key)));
            }
        }

        return inheritedSecrets;
    }

    /** Fills in what the named definition gives, and tells which secrets came from it. */
    private Set<String> inherit(List<Setting<?>> keys, ObjectNode config, String place) {
        String name = brokerOf(config);
        String key = Trees.keyIn(config, BrokerSettings.BROKER.key());
        String path = Names.join(place, BrokerSettings.BROKER.key());
        if (name.isEmpty() || !takesBroker(keys)) {
            return Set.of();
        } else if (name.equalsIgnoreCase(BrokerSettings.BUILT_IN)) {
            config.put(key, BrokerSettings.BUILT_IN);
            return Set.of();
        }
        String known = records.brokerNamed(name).orElse(null);
        if (known == null) {
            List<String> names = Trees.plus(records.ids(Section.BROKERS), BrokerSettings.BUILT_IN);
            problems.error(path, Names.unknown("broker definition " + name, name, names));
            return Set.of();
        }
        config.put(key, known);
        Resolved definition = records.resolve(Section.BROKERS, known);
        if (definition.problems().hasErrors()) {
            problems.error(
                    path,
                    "The definition " + known + " is faulty: "
                            + definition.problems().errorText());
            return Set.of();
        }
        Set<String> inheritedSecrets = new TreeSet<>();
        for (Setting<?> setting : BrokerSettings.ALL) {
            JsonNode value = Trees.child(definition.json(), setting.key());
            if (!Trees.isAbsent(value) && declares(keys, setting) && !gives(config, setting)) {
                config.set(Trees.keyIn(config, setting.key()), value);
                if (setting.is(Setting.Trait.SECRET) && !value.asText().isEmpty()) {
                    inheritedSecrets.add(setting.key());
                }
            }
        }
        return inheritedSecrets;
    }

    /** Empty text switches a definition's credentials off. For any other key it is a field left blank. */
    private static boolean gives(JsonNode config, Setting<?> setting) {
        JsonNode value = Trees.child(config, setting.key());
        boolean credential = setting.is(Setting.Trait.SECRET)
                || List.of(BrokerSettings.USERNAME, BrokerSettings.CLIENT_CERTIFICATE)
                        .contains(setting);
        return !Trees.isAbsent(value)
                && (credential || !value.isTextual() || !value.asText().isBlank());
    }

    /** As in any list, one entry may stand without its brackets. */
    private static ArrayNode brokerList(JsonNode config) {
        JsonNode given = Trees.child(config, BrokerSettings.BROKERS);
        if (given instanceof ArrayNode entries) {
            return entries;
        }
        ArrayNode entries = Document.JSON.createArrayNode();
        return Trees.isAbsent(given) ? entries : entries.add(given);
    }

    static Stream<String> namesIn(JsonNode config) {
        return Stream.concat(Stream.of(config), brokerList(config).valueStream())
                .map(entry -> entry.isTextual() ? entry.asText().strip() : brokerOf(entry));
    }

    private static String brokerOf(JsonNode config) {
        return Trees.child(config, BrokerSettings.BROKER.key()).asText("").strip();
    }

    /** A key that is merely called Broker is not enough: a plugin for another kind of broker may have its own. */
    static boolean takesBroker(List<Setting<?>> keys) {
        return keys.contains(BrokerSettings.BROKER)
                || (declares(keys, BrokerSettings.BROKER) && declares(keys, BrokerSettings.MQTT_VERSION));
    }

    private static boolean declares(List<Setting<?>> keys, Setting<?> setting) {
        return keys.stream().anyMatch(known -> known.key().equals(setting.key()));
    }
}
