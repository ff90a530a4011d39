package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.runtime.settings.BoundSettings;
import io.tagwell.runtime.settings.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The secrets in a change of the hub's settings: what {@link SentRecord} is to a record. */
final class SentSecrets {
    static final String GIVE_AGAIN =
            "An address or TLS setting changed, so give this secret again, or null to remove it";
    static final String EMPTY_MASK = "Nothing is stored behind this mask: give the value";
    static final String ENCRYPTED = "Give the secret itself, not its encrypted form";

    private final List<List<String>> given = new ArrayList<>();
    private final List<Problem> errors = new ArrayList<>();

    /** Takes the masks out of the patch, so that what they stand for stays. */
    SentSecrets(ObjectNode patch, JsonNode view) {
        Fields.secretTexts(HubKeys.ALL, patch).forEach((path, value) -> {
            if (value.asText().equals(BoundSettings.MASK)) {
                Trees.remove(patch, path);
                if (Trees.isAbsent(Trees.at(view, path))) {
                    refuse(path, EMPTY_MASK);
                }
            } else if (SecretBox.isEncrypted(value.asText())) {
                refuse(path, ENCRYPTED);
            } else {
                given.add(path);
            }
        });
    }

    /** Refuses to send a secret that the request did not give to another address of its section. */
    List<Problem> guard(SettingsInForce before, SettingsInForce after, Overrides overrides) {
        for (List<String> path : Fields.secretTexts(HubKeys.ALL, after.good()).keySet()) {
            String name = Trees.text(path);
            if (given.stream().map(Trees::text).noneMatch(name::equalsIgnoreCase)
                    && !addresses(before, path.get(0)).equals(addresses(after, path.get(0)))) {
                refuseIfOwned(name, overrides);
                refuse(path, GIVE_AGAIN);
            }
        }
        return errors;
    }

    /** For a secret whose address has changed: no request can give one that the environment owns. */
    static void refuseIfOwned(String path, Overrides overrides) {
        overrides.owner(path).ifPresent(variable -> {
            throw new ConfigException.Conflict("An address or TLS setting changed, which needs " + path
                    + " again, but that is set by the environment variable " + variable
                    + ". Make this change in the file");
        });
    }

    private static Map<String, Object> addresses(SettingsInForce settings, String section) {
        Map<String, Object> addresses = Fields.addresses(HubKeys.ALL, settings.values(), "");
        addresses.keySet().removeIf(path -> !path.startsWith(section + ":"));
        return addresses;
    }

    private void refuse(List<String> path, String message) {
        errors.add(new Problem(Trees.text(path), message, true));
    }

    void encryptIn(ObjectNode root, SecretBox box) throws IOException {
        box.encryptAll(given, root);
    }
}
