package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.events.Events;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.settings.SettingsForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and changes {@code settings.config}, as JSON. Thread-safe. A refused change throws {@link ConfigException}. */
public final class SettingsEditor {
    private static final String ENVIRONMENT = "environment";

    private final Configuration configuration;
    private final ConfigFiles files;

    SettingsEditor(Configuration configuration, ConfigFiles files) {
        this.configuration = configuration;
        this.files = files;
    }

    /** Every setting in force, and {@code environment}: each path that the environment owns, with its variable. */
    public ObjectNode get() {
        return read().view();
    }

    public Versioned read() {
        return versioned(files.settings());
    }

    private Versioned versioned(SettingsInForce settings) {
        ObjectNode view = viewOf(settings);
        view.set(ENVIRONMENT, files.settingsOverrides.describe(view));
        return Versioned.of(view, settings.encrypted());
    }

    /**
     * Changes the keys that are given, as a JSON merge patch does: null goes back to the default, and a list is
     * replaced whole. The change is in force when this returns what {@link #get} does.
     */
    public ObjectNode change(JsonNode body) throws IOException {
        return change(body, Precondition.NONE, settings -> List.of()).view();
    }

    /** @param obstacles what the running hub has against the new settings, such as a port in use */
    public Versioned change(JsonNode body, Precondition precondition, Function<HubSettings, List<Problem>> obstacles)
            throws IOException {
        return configuration.edit(() -> {
            ConfigFile.Revision revision = files.settingsFile.open();
            precondition.check(versioned(inForceWith(revision.document())).version());
            Patched patched = patched(revision.document(), body);
            List<Problem> errors = obstacles.apply(patched.settings);
            if (!errors.isEmpty()) {
                throw new ConfigException.Invalid(errors);
            }
            ObjectNode root = patched.root;
            patched.secrets.encryptIn(root, files.secrets);
            files.settingsFile.rewrite(revision, root);
            configuration.audit(Events.HUB, "The settings were changed");
            return versioned(inForceWith(new Document(root, List.of())));
        });
    }

    private SettingsInForce inForceWith(Document file) {
        return SettingsInForce.of(file, files.settingsOverrides, files.secrets, files.settings());
    }

    /** The settings that {@link #change} would put in force. It changes nothing, and refuses what that would. */
    public HubSettings tryOut(JsonNode body) throws IOException {
        return patched(files.settingsFile.open().document(), body).settings;
    }

    private record Patched(ObjectNode root, HubSettings settings, SentSecrets secrets) {}

    private Patched patched(Document file, JsonNode body) throws IOException {
        ObjectNode patch = Document.copyOfBody(body);
        Trees.take(patch, ENVIRONMENT);
        if (!file.repeated().isEmpty()) {
            throw ConfigFile.mendFirst(
                    new Finding(ConfigFile.SETTINGS, Trees.text(file.repeated().get(0)), "Given twice", true));
        }
        Overrides overrides = files.settingsOverrides;
        SettingsInForce before = inForceWith(file);
        ObjectNode view = viewOf(before);
        overrides.refuseChanges(patch, view);
        SentSecrets secrets = new SentSecrets(patch, view);
        ObjectNode root = file.root().deepCopy();
        merge(root, patch, view);
        overrides.restore(root, file.root());

        // A fault that was in the file already does not stand in the way of another change.
        SettingsInForce after = SettingsInForce.of(new Document(root, List.of()), overrides, files.secrets, before);
        List<Problem> errors = errors(after);
        errors.removeAll(errors(before));
        errors.addAll(secrets.guard(before, after, overrides));
        if (!after.settings().tls().equals(before.settings().tls())) {
            errors.addAll(TlsFiles.check(files.home, after.settings().tls()));
        }
        if (!errors.isEmpty()) {
            throw new ConfigException.Invalid(errors);
        }
        return new Patched(root, after.settings(), secrets);
    }

    private List<Problem> errors(SettingsInForce settings) {
        return Stream.concat(settings.problems().stream(), settings.unknownFormats(files.plugins).stream())
                .filter(Problem::error)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static ObjectNode viewOf(SettingsInForce settings) {
        return Document.copyOfBody(SettingsForm.values(HubKeys.ALL, settings.values()));
    }

    /** A default that is only being sent back stays out of the file, so that it can change with a later version. */
    private static void merge(ObjectNode target, JsonNode patch, JsonNode view) {
        patch.forEachEntry((typed, value) -> {
            JsonNode shown = Trees.child(view, typed);
            String key = shown.isMissingNode() ? typed : Trees.keyIn(target, Trees.keyIn(view, typed));
            if (value.isNull()) {
                target.remove(key);
            } else if (value.isObject() && shown.isObject()) {
                ObjectNode section = target.get(key) instanceof ObjectNode present ? present : target.objectNode();
                merge(section, value, shown);
                if (target.has(key) || !section.isEmpty()) {
                    target.set(key, section);
                }
            } else if (target.has(key) || !value.equals(shown)) {
                target.set(key, value);
            }
        });
    }
}
