package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records that one reading of {@code bridge.config} and the environment give. Immutable. */
final class Records {
    private static final Pattern ID = Pattern.compile("[^\\p{Cntrl}/\\\\]{1,128}");
    private static final List<String> SECTION_KEYS =
            Arrays.stream(Section.values()).map(section -> section.key).toList();

    private final Document file;
    private final Overrides environment;
    private final SecretBox secrets;
    private final Plugins plugins;

    private Records(Document file, Overrides environment, SecretBox secrets, Plugins plugins) {
        this.file = file;
        this.environment = environment;
        this.secrets = secrets;
        this.plugins = plugins;
    }

    /** @throws UnreadableException if a whole map cannot be read, which must not pass for its records' deletion */
    static Records of(Document file, Overrides environment, SecretBox secrets, Plugins plugins)
            throws UnreadableException {
        for (String key : SECTION_KEYS) {
            JsonNode map = Trees.child(file.root(), key);
            if (!map.isObject() && !Trees.isAbsent(map) && !(map.isArray() && map.isEmpty())) {
                throw new UnreadableException(key, "Expected an object with a record under each id");
            }
            long spellings = file.root()
                    .propertyStream()
                    .filter(member -> member.getKey().equalsIgnoreCase(key))
                    .count();
            if (spellings > 1 || file.repeated().contains(List.of(Trees.keyIn(file.root(), key)))) {
                throw new UnreadableException(key, "Given twice: put all its records in one");
            }
        }
        return new Records(file, environment, secrets, plugins);
    }

    ObjectNode root() {
        return file.root();
    }

    /** The same with one record added, replaced or, if null, removed. */
    Records with(Section section, String id, @Nullable JsonNode record) {
        ObjectNode map = Document.JSON.createObjectNode();
        Trees.child(file.root(), section.key).forEachEntry(map::set);
        if (record == null) {
            map.remove(id);
        } else {
            map.set(id, record);
        }
        ObjectNode root = Document.JSON.createObjectNode().setAll(file.root());
        root.set(Trees.keyIn(root, section.key), map);
        return new Records(new Document(root, file.repeated()), environment, secrets, plugins);
    }

    List<Problem> unknownSections() {
        return file.root()
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> SECTION_KEYS.stream().noneMatch(key::equalsIgnoreCase))
                .map(key -> new Problem(key, Names.unknown("key", key, SECTION_KEYS), true))
                .toList();
    }

    /** In the file's order, then those that only the environment gives. */
    List<String> ids(Section section) {
        List<String> ids = new ArrayList<>();
        Trees.child(file.root(), section.key).fieldNames().forEachRemaining(ids::add);
        for (String id : environment.under(section.key).keys()) {
            if (ids.stream().noneMatch(id::equalsIgnoreCase)) {
                ids.add(id);
            }
        }
        return ids;
    }

    /** As the file has it: missing if it does not. */
    JsonNode stored(Section section, String id) {
        return Trees.child(file.root(), section.key).path(id);
    }

    Overrides overrides(Section section, String id) {
        return environment.under(section.key).under(id);
    }

    /** The paths, within a record, of keys that the file has twice. An empty one is the id itself. */
    List<String> repeated(Section section, String id) {
        return file.repeated().stream()
                .filter(path -> path.size() > 1
                        && path.get(0).equalsIgnoreCase(section.key)
                        && path.get(1).equals(id))
                .map(path -> Trees.text(path.subList(2, path.size())))
                .toList();
    }

    /** The definition that a name means: the one spelt just so, else in another case. */
    Optional<String> brokerNamed(String name) {
        List<String> names = ids(Section.BROKERS);
        return names.contains(name)
                ? Optional.of(name)
                : names.stream().filter(name::equalsIgnoreCase).findFirst();
    }

    /** The sources or destinations that name a definition. One whose plugin is absent is taken at its word. */
    List<Resolved> usersOf(String broker, Section section) {
        return ids(section).stream()
                .map(id -> resolve(section, id))
                .filter(record -> record.plugin() == null
                        || BrokerReferences.takesBroker(configKeys(record.plugin(), record.config())))
                .filter(record -> BrokerReferences.namesIn(Trees.child(record.own(), RecordKeys.CONFIG))
                        .anyMatch(broker::equalsIgnoreCase))
                .toList();
    }

    Optional<? extends Plugin<?, ?>> plugin(Section section, JsonNode record) {
        String type = Trees.child(record, RecordKeys.TYPE.key()).asText().strip();
        return switch (section) {
            case SOURCES -> plugins.source(type);
            case DESTINATIONS -> plugins.destination(type);
            case BROKERS -> Optional.empty();
        };
    }

    /** What is wrong with a type that no plugin offers, where waiting for one is not an answer. */
    Problem noPlugin(Section section, String type) {
        List<? extends Plugin<?, ?>> known = section == Section.SOURCES ? plugins.sources() : plugins.destinations();
        String what = section.noun + " type " + type + ": no plugin offers it";
        return new Problem(
                RecordKeys.TYPE.key(),
                Names.unknown(what, type, known.stream().map(Plugin::type).toList()),
                true);
    }

    /** The keys that a record takes. Without its plugin, none is known within {@code config}. */
    static List<Setting<?>> declared(Section section, @Nullable Plugin<?, ?> plugin, JsonNode record) {
        return section == Section.BROKERS
                ? RecordKeys.BROKER_DEFINITION
                : RecordKeys.record(configKeys(plugin, Trees.child(record, RecordKeys.CONFIG)));
    }

    Resolved resolve(Section section, String id) {
        ProblemList problems = new ProblemList();
        if (id.isBlank() || !ID.matcher(id).matches()) {
            problems.error("", "An id or name has 1 to 128 characters, and no slash or control character");
        } else if (section == Section.BROKERS && id.equalsIgnoreCase(BrokerSettings.BUILT_IN)) {
            problems.error("", "This name is taken by the hub's own broker");
        } else if (section == Section.SOURCES
                && !stored(Section.DESTINATIONS, id).isMissingNode()) {
            problems.error("", "A destination has this id too");
        }
        repeated(section, id).forEach(path -> problems.error(path, "Given twice"));
        Overrides overrides = overrides(section, id);
        Resolved record = resolve(section, id, overrides.applyTo(stored(section, id)), problems);
        if (problems.hasErrors() && stored(section, id).isMissingNode()) {
            overrides
                    .owner("")
                    .ifPresent(
                            variable -> problems.error("", "The file has no such record: it comes from " + variable));
        }
        return record;
    }

    /** Where a definition's secrets are meant to go, as a record of this type that overrides nothing would have it. */
    Map<String, Object> definitionAddresses(Section section, Resolved record) {
        ObjectNode bare = Document.JSON.createObjectNode().put(RecordKeys.TYPE.key(), record.type());
        bare.set(RecordKeys.CONFIG, BrokerReferences.only(record.config()));
        return resolve(section, record.id(), bare, new ProblemList()).addresses();
    }

    private Resolved resolve(Section section, String id, JsonNode own, ProblemList problems) {
        Plugin<?, ?> plugin = plugin(section, own).orElse(null);
        List<Setting<?>> declared = declared(section, plugin, own);
        JsonNode json = own.deepCopy();
        secrets.decryptAll(declared, json, problems);
        if (json instanceof ObjectNode record && section != Section.BROKERS) {
            if (Trees.isAbsent(Trees.child(record, RecordKeys.CONFIG))) {
                record.putObject(Trees.keyIn(record, RecordKeys.CONFIG));
            }
        }
        Set<String> inherited = Trees.child(json, RecordKeys.CONFIG) instanceof ObjectNode config
                ? new BrokerReferences(this, problems).fillIn(configKeys(plugin, config), config)
                : Set.of();
        JsonNode checked = json.deepCopy();
        // Metadata is the operator's own, and only a plugin knows its config's keys.
        if (Trees.child(checked, RecordKeys.METADATA.key()) instanceof ObjectNode metadata) {
            metadata.removeAll();
        }
        if (plugin == null && Trees.child(checked, RecordKeys.CONFIG) instanceof ObjectNode config) {
            config.removeAll();
        }
        BoundSettings bound = SettingsBinder.bind(declared, checked, "", problems);
        return new Resolved(id, plugin, declared, own, json, bound, inherited, problems);
    }

    private static List<Setting<?>> configKeys(@Nullable Plugin<?, ?> plugin, JsonNode config) {
        if (plugin == null) {
            return List.of();
        }
        return plugin.descriptor() instanceof DestinationDescriptor destination
                ? RecordKeys.destination(destination, config)
                : ((SourceDescriptor) plugin.descriptor()).settings();
    }
}
