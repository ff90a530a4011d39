package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and edits the sources, the destinations or the broker definitions, as JSON. Thread-safe. An edit starts from
 * the file as it is on disk, and is in force when the call returns. A refused one throws {@link ConfigException}.
 *
 * <p>A view is the record with its secrets masked, its {@code id} (for a definition, its {@code name}), and
 * {@code environment}: each path that the environment owns, with its variable. A view may be sent back as it is.
 *
 * @param <B> what a draft is bound to
 */
public final class RecordEditor<B> {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String ENVIRONMENT = "environment";
    private static final String MQTT_SOURCE = "MQTT";

    /** Applies the remaining rules to a record. Gives null if it is faulty or its plugin is absent. */
    private interface Binder<B> {
        @Nullable
        B bind(Resolved record, Overrides overrides);
    }

    private record Checked<B>(SentRecord sent, @Nullable B binding) {}

    private final Configuration configuration;
    private final ConfigFiles files;
    private final Section section;
    private final Binder<B> binder;
    private final boolean administrator;

    private RecordEditor(Configuration configuration, ConfigFiles files, Section section, Binder<B> binder) {
        this(configuration, files, section, binder, true);
    }

    private RecordEditor(
            Configuration configuration, ConfigFiles files, Section section, Binder<B> binder, boolean administrator) {
        this.administrator = administrator;
        this.configuration = configuration;
        this.files = files;
        this.section = section;
        this.binder = binder;
    }

    static RecordEditor<SourceConfig.Binding> ofSources(Configuration configuration, ConfigFiles files) {
        return new RecordEditor<>(
                configuration,
                files,
                Section.SOURCES,
                (record, overrides) -> files.binder().source(record, overrides).binding());
    }

    static RecordEditor<DestinationConfig.Binding> ofDestinations(Configuration configuration, ConfigFiles files) {
        return new RecordEditor<>(
                configuration,
                files,
                Section.DESTINATIONS,
                (record, overrides) ->
                        files.binder().destination(record, overrides).binding());
    }

    static RecordEditor<SourceConfig.Binding> ofBrokers(Configuration configuration, ConfigFiles files) {
        return new RecordEditor<>(
                configuration,
                files,
                Section.BROKERS,
                (record, overrides) -> files.plugins
                        .source(MQTT_SOURCE)
                        .map(mqtt -> new SourceConfig.Binding(
                                mqtt.factory(),
                                RecordBinder.values(mqtt.descriptor().settings(), record.json())))
                        .orElse(null));
    }

    /** The same for one who is no administrator: see {@link AdministratorSettings}. */
    public RecordEditor<B> restricted() {
        return new RecordEditor<>(configuration, files, section, binder, false);
    }

    /** The views of the records in force. */
    public ArrayNode list() {
        ArrayNode views = Document.JSON.createArrayNode();
        files.records().ifPresent(records -> records.ids(section).forEach(id -> views.add(view(records, id))));
        return views;
    }

    public ObjectNode get(String id) {
        return read(id).view();
    }

    public Versioned read(String id) {
        return versioned(having(id, files.records().orElse(null)), id);
    }

    /** Nothing if there is no such record. */
    public Optional<String> version(String id) {
        return files.records()
                .filter(records -> records.ids(section).contains(id))
                .map(records -> versioned(records, id).version());
    }

    /** Adds a record under a new id, or a definition under the {@code name} in the body, and gives its view. */
    public ObjectNode create(JsonNode body) throws IOException {
        return configuration.edit(() -> {
            ConfigFile.Revision revision = files.recordsFile.open();
            Records records = recordsOf(revision);
            return save(revision, records, section == Section.BROKERS ? newName(body, records) : newId(records), body)
                    .view();
        });
    }

    /**
     * Replaces a record, and gives its view. A secret that is masked or left out is kept, and so are {@code name},
     * {@code type}, {@code enabled}, {@code description}, {@code metadata} and {@code config} if left out.
     */
    public ObjectNode replace(String id, JsonNode body) throws IOException {
        return replace(id, body, Precondition.NONE).view();
    }

    public Versioned replace(String id, JsonNode body, Precondition precondition) throws IOException {
        return configuration.edit(() -> {
            ConfigFile.Revision revision = files.recordsFile.open();
            Records records = unambiguous(id, recordsOf(revision));
            precondition.check(versioned(records, id).version());
            return save(revision, records, id, body);
        });
    }

    public void delete(String id) throws IOException {
        delete(id, Precondition.NONE);
    }

    public void delete(String id, Precondition precondition) throws IOException {
        configuration.edit(() -> {
            ConfigFile.Revision revision = files.recordsFile.open();
            Records records = unambiguous(id, recordsOf(revision));
            precondition.check(versioned(records, id).version());
            records.overrides(section, id).owner("").ifPresent(variable -> {
                throw new ConfigException.Conflict(
                        "The environment variable " + variable + " sets a value of " + id + ". Remove it first");
            });
            if (section == Section.BROKERS) {
                refuseIfInUse(id, records);
            }
            files.recordsFile.rewrite(revision, records.with(section, id, null).root());
            configuration.audit(id, "The " + section.noun + " " + id + " was deleted");
            return id;
        });
    }

    /**
     * Binds a record for a connection check, under the rules for saving it, and saves nothing.
     *
     * @param id the record whose stored secrets it may use, or null for a new one
     * @param body null for the record as it is
     */
    public B draft(@Nullable String id, @Nullable JsonNode body) {
        Records records = files.records().orElseGet(() -> recordsOf(files.recordsFile.open()));
        String draftId = id == null ? newId(records) : id;
        if (id != null) {
            having(id, records);
        }
        JsonNode sent = body != null ? body : view(having(draftId, records), draftId);
        B binding = check(records, draftId, sent, true).binding();
        if (binding == null) {
            throw new ConfigException.Conflict("Checking a connection needs its plugin, which is not loaded");
        }
        return binding;
    }

    private Versioned save(ConfigFile.Revision revision, Records records, String id, JsonNode body) throws IOException {
        boolean isNew = !records.ids(section).contains(id);
        Records after =
                records.with(section, id, check(records, id, body, false).sent().encrypted(files.secrets));
        files.recordsFile.rewrite(revision, after.root());
        configuration.audit(id, "The " + section.noun + " " + id + " was " + (isNew ? "created" : "changed"));
        return versioned(after, id);
    }

    private Checked<B> check(Records records, String id, JsonNode body, boolean draft) {
        ObjectNode record = Document.copyOfBody(body);
        Trees.take(record, idKey());
        Trees.take(record, ENVIRONMENT);
        Resolved was = records.ids(section).contains(id) ? records.resolve(section, id) : null;
        JsonNode stored = records.stored(section, id);
        Overrides overrides = records.overrides(section, id);
        boolean sameConfig = false;
        if (was != null) {
            ObjectNode view = view(records, id);
            overrides.refuseChanges(record, view);
            sameConfig = section != Section.BROKERS && keepOmitted(record, view, was);
        }
        Plugin<?, ?> plugin = records.plugin(section, record).orElse(null);
        SentRecord sent = new SentRecord(section, id, record, records);
        boolean sameType =
                was != null && (section == Section.BROKERS || typeOf(record).equalsIgnoreCase(was.type()));
        sent.fillIn(Records.declared(section, plugin, record), sameType ? stored : MissingNode.getInstance());
        overrides.restore(record, stored);

        Records after = records.with(section, id, record);
        Resolved now = after.resolve(section, id);
        boolean untouched = sameType && sameConfig;
        if (section != Section.BROKERS && plugin == null && !now.type().isEmpty() && !untouched) {
            if (sameType) {
                throw new ConfigException.Conflict("The plugin for " + now.type() + " is not loaded, so nothing tells"
                        + " which keys are secrets. Load it, or change the config in the file");
            }
            now.problems().add(records.noPlugin(section, now.type()));
        }
        if (!administrator) {
            // Before the plugin sees the record, since its validation may open a file.
            new AdministratorSettings(records, after).guard(section, was, now, sent);
        }
        B binding = binder.bind(now, overrides);
        sent.guard(was, now, after);
        List<Problem> errors = new ArrayList<>(sent.errors());
        // A record that is faulty already can still be renamed or switched off.
        RecordBinder.explained(now, overrides).errors().stream()
                .filter(problem -> draft || !untouched || !problem.path().startsWith(RecordKeys.CONFIG))
                .forEach(errors::add);
        if (!errors.isEmpty()) {
            throw new ConfigException.Invalid(errors);
        }
        if (section == Section.BROKERS && !draft) {
            sent.guardUsers(was, now, after);
        }
        return new Checked<>(sent, binding);
    }

    /** Fills in the fields that every record has, and tells whether {@code config} is as it was shown. */
    private static boolean keepOmitted(ObjectNode record, ObjectNode view, Resolved was) {
        for (String key : List.of(
                RecordKeys.NAME.key(),
                RecordKeys.TYPE.key(),
                RecordKeys.ENABLED.key(),
                RecordKeys.DESCRIPTION.key(),
                RecordKeys.METADATA.key(),
                RecordKeys.CONFIG)) {
            if (view.has(key)
                    && Trees.child(record, key).isMissingNode()
                    && !Trees.child(was.own(), key).isMissingNode()) {
                record.set(key, view.get(key).deepCopy());
            }
        }
        return Trees.child(record, RecordKeys.CONFIG).equals(view.get(RecordKeys.CONFIG));
    }

    private Versioned versioned(Records records, String id) {
        return Versioned.of(view(records, id), SecretBox.encryptedIn(records.stored(section, id)));
    }

    private ObjectNode view(Records records, String id) {
        Resolved record = records.resolve(section, id);
        JsonNode masked = Fields.masked(record.declared(), record.own());
        ObjectNode view = Document.JSON.createObjectNode();
        if (section == Section.BROKERS) {
            view.put(idKey(), id);
            masked.forEachEntry(view::putIfAbsent);
        } else {
            view.put(idKey(), id)
                    .put(RecordKeys.NAME.key(), record.name())
                    .put(RecordKeys.TYPE.key(), record.type())
                    .put(RecordKeys.ENABLED.key(), record.enabled());
            for (String key : List.of(RecordKeys.DESCRIPTION.key(), RecordKeys.METADATA.key())) {
                if (!Trees.isAbsent(Trees.child(masked, key))) {
                    view.set(key, Trees.child(masked, key));
                }
            }
            JsonNode config = Trees.child(masked, RecordKeys.CONFIG);
            view.set(RecordKeys.CONFIG, Trees.isAbsent(config) ? view.objectNode() : config);
        }
        return view.set(ENVIRONMENT, records.overrides(section, id).describe(view));
    }

    private static void refuseIfInUse(String name, Records records) {
        List<String> users = Stream.of(Section.SOURCES, Section.DESTINATIONS)
                .flatMap(kind -> records.usersOf(name, kind).stream())
                .map(Resolved::id)
                .toList();
        if (!users.isEmpty()) {
            throw new ConfigException.Conflict(
                    "The broker definition " + name + " is in use by " + String.join(", ", users));
        }
    }

    private Records recordsOf(ConfigFile.Revision revision) {
        try {
            return files.recordsOf(revision.document());
        } catch (UnreadableException e) {
            throw ConfigFile.mendFirst(e.in(ConfigFile.RECORDS));
        }
    }

    private Records having(String id, @Nullable Records records) {
        if (records == null || !records.ids(section).contains(id)) {
            throw new ConfigException.NotFound("There is no " + section.noun + " " + id);
        }
        return records;
    }

    /** Only the operator knows which of two values under one key was meant. */
    private Records unambiguous(String id, Records records) {
        List<String> repeated = having(id, records).repeated(section, id);
        if (!repeated.isEmpty()) {
            String path = Names.join(section.key + ":" + id, repeated.get(0));
            throw ConfigFile.mendFirst(new Finding(ConfigFile.RECORDS, path, "Given twice", true));
        }
        return records;
    }

    private String newId(Records records) {
        String id;
        do {
            id = (section == Section.DESTINATIONS ? "brg_" : "src_")
                    + HexFormat.of().toHexDigits(RANDOM.nextInt(), 6);
        } while (records.ids(section).contains(id));
        return id;
    }

    private String newName(JsonNode body, Records records) {
        String name = Trees.child(body, idKey()).asText("").strip();
        if (name.isEmpty()) {
            throw new ConfigException.Invalid(idKey(), "A value is required");
        }
        records.brokerNamed(name).ifPresent(taken -> {
            throw new ConfigException.Conflict("There is a broker definition " + taken + " already");
        });
        return name;
    }

    private String idKey() {
        return section == Section.BROKERS ? "name" : "id";
    }

    private static String typeOf(JsonNode record) {
        return Trees.child(record, RecordKeys.TYPE.key()).asText().strip();
    }
}
