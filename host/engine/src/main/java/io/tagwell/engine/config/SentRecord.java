package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.settings.ProblemList;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record as a client sent it, on its way to the file. It fills in the secrets that the client was not shown, and
 * sees to it that none of them goes where its owner did not send it.
 */
final class SentRecord {
    private final Section section;
    private final String id;
    private final ObjectNode record;
    private final Records before;
    private final Overrides overrides;
    private final ProblemList problems = new ProblemList();
    private final Set<List<String>> given = new HashSet<>();

    /** @param record is changed in place */
    SentRecord(Section section, String id, ObjectNode record, Records before) {
        this.section = section;
        this.id = id;
        this.record = record;
        this.before = before;
        this.overrides = before.overrides(section, id);
    }

    /**
     * Puts stored values in place of masks and omitted secrets. A secret that is sent as null is removed.
     *
     * @param stored what the file has, or a missing node if its secrets were for another type
     */
    void fillIn(List<Setting<?>> declared, JsonNode stored) {
        Fields.secretTexts(declared, record).forEach((path, value) -> {
            if (SecretBox.isEncrypted(value.asText())) {
                problems.error(Trees.text(path), SentSecrets.ENCRYPTED);
            } else if (!isMask(value)) {
                given.add(path);
            }
        });
        Trees.leaves(record, List.of()).forEach((path, value) -> {
            if (isMask(value) && overrides.owner(Trees.text(path)).isEmpty()) {
                JsonNode kept = Trees.at(stored, path);
                if (Trees.isAbsent(kept)) {
                    problems.error(Trees.text(path), SentSecrets.EMPTY_MASK);
                } else {
                    Trees.put(record, path, kept.deepCopy());
                }
            }
        });
        Fields.secrets(declared, stored).forEach((path, value) -> {
            if (Trees.at(record, path).isMissingNode()
                    && Trees.at(record, Trees.parentOf(path)).isObject()) {
                Trees.put(record, path, value.deepCopy());
            }
        });
        Fields.secrets(declared, record).forEach((path, value) -> {
            if (value.isNull()) {
                Trees.remove(record, path);
            }
        });
    }

    /**
     * Refuses to move a secret that this request did not give.
     *
     * @param was null if the record is new
     */
    void guard(@Nullable Resolved was, Resolved now, Records after) {
        boolean moved = was == null
                || !was.type().equals(now.type())
                || !was.addresses().equals(now.addresses());
        for (List<String> path : Fields.secretTexts(now.declared(), now.own()).keySet()) {
            if (!moved || given.contains(path)) {
                continue;
            }
            SentSecrets.refuseIfOwned(Trees.text(path), overrides);
            if (!isMask(Trees.at(record, path))) {
                problems.error(Trees.text(path), SentSecrets.GIVE_AGAIN);
            }
        }
        if (isRedirected(section, now, after)) {
            for (String key : now.inheritedSecrets()) {
                if (moved || was == null || !was.inheritedSecrets().contains(key)) {
                    problems.error(
                            Names.join(RecordKeys.CONFIG, key),
                            "This record overrides its broker definition's address or TLS settings, so it cannot"
                                    + " use that one's secret. Give its own, or empty text for none");
                }
            }
        }
    }

    /** Refuses to save a sound broker definition that would move a secret of or for a record that names it. */
    void guardUsers(@Nullable Resolved was, Resolved now, Records after) {
        boolean moved = was == null || !was.addresses().equals(now.addresses());
        guardEach(Section.SOURCES, moved, after);
        guardEach(Section.DESTINATIONS, moved, after);
    }

    /** The paths of the secrets that the request has in place of a mask. */
    Set<List<String>> givenSecrets() {
        return given;
    }

    /** What is wrong with the request besides the record's own faults. */
    List<Problem> errors() {
        return problems.errors();
    }

    /** The record for the file. */
    ObjectNode encrypted(SecretBox box) throws IOException {
        ObjectNode copy = record.deepCopy();
        box.encryptAll(given, copy);
        return copy;
    }

    private void guardEach(Section users, boolean definitionMoved, Records after) {
        for (Resolved now : after.usersOf(id, users)) {
            Resolved was = before.resolve(users, now.id());
            boolean known = now.plugin() != null;
            Set<List<String>> own = Fields.secretTexts(
                            known ? now.declared() : RecordKeys.record(BrokerSettings.ALL), now.own())
                    .keySet();
            if (!own.isEmpty() && definitionMoved && (!known || !was.addresses().equals(now.addresses()))) {
                throw new ConfigException.Conflict("The " + users.noun + " " + now.id() + " has its own "
                        + Trees.text(own.iterator().next()) + ", which would go to the new address. Make a new"
                        + " definition and move the " + users.noun + " to it, giving its secret again");
            }
            if (isRedirected(users, now, after) && !was.inheritedSecrets().containsAll(now.inheritedSecrets())) {
                throw new ConfigException.Conflict("The " + users.noun + " " + now.id() + " overrides this"
                        + " definition's address or TLS settings, and would take the new secret there. Give it its"
                        + " own, or empty text for none");
            }
        }
    }

    private static boolean isRedirected(Section section, Resolved record, Records records) {
        return !record.inheritedSecrets().isEmpty()
                && !record.addresses().equals(records.definitionAddresses(section, record));
    }

    private static boolean isMask(JsonNode value) {
        return value.asText().equals(BoundSettings.MASK);
    }
}
