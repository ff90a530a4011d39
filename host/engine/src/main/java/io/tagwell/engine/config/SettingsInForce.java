package io.tagwell.engine.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Settings;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a reading of {@code settings.config} comes to, once each faulty value has given way to the last good one.
 *
 * @param good the values in force, as typed, under their keys' proper spelling
 * @param ignored the sections that belong to another product
 * @param encrypted the secrets that the file has encrypted, in that form
 */
record SettingsInForce(
        HubSettings settings,
        Settings values,
        JsonNode good,
        List<Problem> problems,
        List<String> ignored,
        List<String> encrypted) {
    private static final List<String> FOREIGN = List.of("Atlas", "Pulse", "Bridge");

    /**
     * @param secrets null if there is no key to decrypt with
     * @param last null at the start
     */
    static SettingsInForce of(
            Document file, Overrides overrides, @Nullable SecretBox secrets, @Nullable SettingsInForce last) {
        return of(file, overrides, secrets, last, true);
    }

    /** For a file that has never been readable. */
    static SettingsInForce unknown(Overrides overrides) {
        return of(Document.EMPTY, overrides, null, null, false);
    }

    private static SettingsInForce of(
            Document file,
            Overrides overrides,
            @Nullable SecretBox secrets,
            @Nullable SettingsInForce last,
            boolean read) {
        ObjectNode json = (ObjectNode) overrides.applyTo(file.root());
        List<String> ignored = new ArrayList<>();
        for (String section : FOREIGN) {
            if (!Trees.take(json, section).isMissingNode()) {
                ignored.add(section);
            }
        }
        closeGaps(json);
        ProblemList problems = new ProblemList();
        file.repeated().forEach(path -> problems.error(Trees.text(path), "Given twice"));
        if (secrets != null) {
            secrets.decryptAll(HubKeys.ALL, json, problems);
        }
        SettingsBinder.bind(HubKeys.ALL, json, "", problems);
        SettingsRules.read(bind(sound(HubKeys.ALL, json, null, "", new TreeSet<>())), true, problems);
        // Without one entry, or with its Branch misspelt, another would apply and might delete what was to be kept.
        String entry = SettingsRules.RETENTION + ":";
        if (problems.all().stream()
                .anyMatch(problem -> problem.path().regionMatches(true, 0, entry, 0, entry.length()))) {
            problems.error(SettingsRules.RETENTION, "None of this list applies until every entry is right");
        }

        NavigableSet<String> faults = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        problems.errors().forEach(problem -> faults.add(problem.path()));
        ObjectNode good = sound(HubKeys.ALL, json, last == null ? null : last.good(), "", faults);
        Settings values = bind(good);
        return new SettingsInForce(
                SettingsRules.read(
                        values,
                        read && problems.all().stream().noneMatch(HistorianSection::castsDoubt),
                        new ProblemList()),
                values,
                good,
                problems.all().stream().map(overrides::explain).toList(),
                List.copyOf(ignored),
                SecretBox.encryptedIn(file.root()));
    }

    static HubSettings parse(String json) {
        SettingsInForce read;
        try {
            read = of(
                    new Document((ObjectNode) Document.JSON.readTree(json), List.of()),
                    Overrides.of(Map.of()),
                    null,
                    null);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
        if (read.problems().stream().anyMatch(Problem::error)) {
            throw new IllegalArgumentException(read.problems().toString());
        }
        return read.settings();
    }

    /** Formats that no plugin offers. A running hub waits for them instead. */
    List<Problem> unknownFormats(Plugins plugins) {
        List<String> known = new ArrayList<>(DecoderRule.BUILT_IN_FORMATS);
        plugins.decoders().forEach(decoder -> known.add(decoder.type()));
        return settings.ingest().decoders().stream()
                .filter(rule -> known.stream().noneMatch(rule.format()::equalsIgnoreCase))
                .map(rule -> new Problem(
                        "Ingest:Decoders",
                        Names.unknown("Format " + rule.format() + " for " + rule.filter(), rule.format(), known),
                        true))
                .toList();
    }

    /** Drops the nulls in lists, so that the binder and the rules number the entries alike. */
    private static void closeGaps(JsonNode node) {
        if (node instanceof ArrayNode list) {
            list.removeNulls();
        }
        node.forEach(SettingsInForce::closeGaps);
    }

    private static Settings bind(JsonNode json) {
        return SettingsBinder.bind(HubKeys.ALL, json, "", new ProblemList());
    }

    /** The declared keys of an object, with every group present and no faulty value. */
    private static ObjectNode sound(
            List<Setting<?>> keys, JsonNode json, @Nullable JsonNode last, String path, NavigableSet<String> faults) {
        ObjectNode good = Document.JSON.createObjectNode();
        for (Setting<?> setting : keys) {
            String place = Names.join(path, setting.key());
            JsonNode value = Trees.child(json, setting.key());
            JsonNode before = last == null ? null : last.path(setting.key());
            if (setting.shape() instanceof Shape.Group group) {
                value = before != null && faults.contains(place)
                        ? before
                        : sound(group.members(), value, before, place, faults);
            } else if (isFaulty(place, faults)) {
                value = before != null ? before : soundItems(value, place, faults);
            }
            if (!Trees.isAbsent(value)) {
                good.set(setting.key(), value);
            }
        }
        return good;
    }

    /** With no good list to go back to, one bad entry must not take the others with it. */
    private static JsonNode soundItems(JsonNode value, String path, NavigableSet<String> faults) {
        ArrayNode items = Document.JSON.createArrayNode();
        for (int i = 0; value.isArray() && !faults.contains(path) && i < value.size(); i++) {
            if (!isFaulty(path + ":" + i, faults)) {
                items.add(value.get(i));
            }
        }
        return items.isEmpty() ? items.nullNode() : items;
    }

    private static boolean isFaulty(String path, NavigableSet<String> faults) {
        return faults.contains(path) || !faults.subSet(path + ":", path + ";").isEmpty();
    }
}
