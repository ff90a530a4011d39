package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/** One file of the home, read and written whole. */
final class ConfigFile {
    static final String SETTINGS = "config/settings.config";
    static final String RECORDS = "config/bridge.config";
    static final String SECRET_KEY = "config/secret.key";

    private static final int MAX_BYTES = 16 << 20;

    /** What an edit starts from. */
    record Revision(String text, Document document) {}

    private final Disk disk;
    private final Path path;
    private final String name;

    ConfigFile(Disk disk, Path home, String name) {
        this.disk = disk;
        this.path = home.resolve(name);
        this.name = name;
    }

    boolean exists() {
        return disk.exists(path);
    }

    byte[] read() throws UnreadableException {
        try (ReadableFile file = disk.read(path)) {
            long size = file.size();
            if (size > MAX_BYTES) {
                throw new UnreadableException("", "The file is over the limit of 16 MiB");
            }
            ByteBuffer content = ByteBuffer.allocate((int) size);
            return Arrays.copyOf(content.array(), file.read(0, content));
        } catch (IOException e) {
            throw new UnreadableException("", exists() ? "The file cannot be read: " + e : "The file is missing");
        }
    }

    Document parse() throws UnreadableException {
        return Document.parse(read());
    }

    /** Something that is equal for as long as the file is. Times and sizes are not: they miss a quick second save. */
    Object state() {
        try {
            return ByteBuffer.wrap(read());
        } catch (UnreadableException e) {
            return e.in(name);
        }
    }

    void write(String text) throws IOException {
        disk.replace(path, text.getBytes(UTF_8));
    }

    /** The file as it is on disk now. */
    Revision open() {
        try {
            byte[] content = read();
            Document document = Document.parse(content);
            String text = new String(content, UTF_8);
            if (text.indexOf('\0') >= 0 || !Arrays.equals(text.getBytes(UTF_8), content)) {
                throw new UnreadableException("", "The hub rewrites only UTF-8: save the file as that");
            }
            return new Revision(text, document);
        } catch (UnreadableException e) {
            throw mendFirst(e.in(name));
        }
    }

    static ConfigException mendFirst(Finding fault) {
        return new ConfigException.Conflict("Mend the file first. " + fault);
    }

    /** Makes the file hold this tree, and leaves the text of everything that does not change. */
    void rewrite(Revision from, ObjectNode root) throws IOException {
        if (root.equals(from.document().root())) {
            return;
        }
        byte[] content =
                Splicer.rewrite(from.text(), from.document().root(), root).getBytes(UTF_8);
        if (content.length > MAX_BYTES) {
            throw new ConfigException.Invalid("", name + " would be over the limit of 16 MiB");
        }
        try {
            if (!Document.parse(content).root().equals(root)) {
                throw new ConfigException.Invalid("", "This cannot be written to " + name + " unchanged");
            }
        } catch (UnreadableException e) {
            throw new ConfigException.Invalid("", String.valueOf(e.getMessage()));
        }
        if (!state().equals(ByteBuffer.wrap(from.text().getBytes(UTF_8)))) {
            throw new ConfigException.Conflict(name + " was saved by someone else just now. Try again");
        }
        disk.replace(path, content);
    }
}
