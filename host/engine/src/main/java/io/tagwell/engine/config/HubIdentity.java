package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;

/** The hub's own id, made once, and its name. They belong to its data, not to files that may be copied to another. */
public final class HubIdentity {
    private static final String FILE = "data/identity.json";
    private static final int VERSION = 1;
    private static final int LONGEST_NAME = 128;

    private final ConfigFile file;
    private final String id;
    private volatile String name;

    private HubIdentity(ConfigFile file, String id, String name) {
        this.file = file;
        this.id = id;
        this.name = name;
    }

    /** @throws IOException if the file is damaged or from a newer version. A new id would orphan sessions at brokers. */
    public static HubIdentity open(Path home, Disk disk) throws IOException {
        disk.createDirectories(home.resolve("data"));
        ConfigFile file = new ConfigFile(disk, home, FILE);
        if (!file.exists()) {
            HubIdentity identity = new HubIdentity(file, UUID.randomUUID().toString(), "");
            identity.rename("Tagwell");
            return identity;
        }
        JsonNode stored;
        try {
            stored = file.parse().root();
        } catch (UnreadableException e) {
            throw new IOException(e.in(FILE).toString(), e);
        }
        if (stored.path("version").asInt() > VERSION) {
            throw new IOException(FILE + " was written by a newer version of Tagwell");
        }
        String id = stored.path("id").asText("");
        if (stored.path("version").asInt() != VERSION
                || id.isBlank()
                || !stored.path("name").isTextual()) {
            throw new IOException(FILE + " lacks its version, id or name. Restore it, or delete it to get a new id");
        }
        return new HubIdentity(file, id, stored.path("name").asText());
    }

    /** A UUID. */
    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    /** @throws ConfigException.Invalid if the name is blank, too long or holds a control character */
    public synchronized void rename(String newName) throws IOException {
        String stripped = newName.strip();
        if (stripped.isEmpty()
                || stripped.length() > LONGEST_NAME
                || stripped.chars().anyMatch(Character::isISOControl)) {
            throw new ConfigException.Invalid("name", "A name has 1 to 128 characters, and no control character");
        }
        ObjectNode stored = Document.JSON
                .createObjectNode()
                .put("version", VERSION)
                .put("id", id)
                .put("name", stripped);
        file.write(stored.toPrettyString() + "\n");
        name = stripped;
    }
}
