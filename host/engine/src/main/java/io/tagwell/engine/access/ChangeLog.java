package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.OpenFiles;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A witness to the access database, which H2 takes back to an earlier state without a word when its end is lost.
 * After a header, each line is a revision, a space, and what it changed, if that could be let in: a client's id, or
 * {@link Roster#USER} or {@link Roster#TOKEN} and its key.
 */
final class ChangeLog {
    private static final String ANY_VERSION = "tagwell-access-changes ";
    private static final String HEADER = ANY_VERSION + "1";
    private static final Pattern LINE = Pattern.compile("(\\d{1,18}) (.*)", Pattern.DOTALL);

    private final Path file;
    private final Disk disk;

    ChangeLog(Path file, Disk disk) {
        this.file = file;
        this.disk = disk;
    }

    boolean exists() {
        return disk.exists(file);
    }

    /** The later revisions, each with what it changed or empty text. */
    NavigableMap<Long, String> after(long revision) throws IOException {
        NavigableMap<Long, String> changes = new TreeMap<>();
        String text = exists() ? new String(Files.readAllBytes(file), UTF_8) : "";
        for (String line : text.lines().toList()) {
            Matcher change = LINE.matcher(line);
            if (line.startsWith(ANY_VERSION) && !line.equals(HEADER)) {
                throw new IOException(file + " was written by a newer version of Tagwell");
            }
            if (change.matches() && Long.parseLong(change.group(1)) > revision) {
                changes.put(Long.parseLong(change.group(1)), change.group(2));
            }
        }
        return changes;
    }

    /** Returns once the line is on disk. It starts with its line break, so a torn line cannot swallow the next. */
    void add(long revision, String subject) throws IOException {
        if (!exists()) {
            disk.replace(file, HEADER.getBytes(UTF_8));
        }
        try (WritableFile out = disk.append(file)) {
            out.write(UTF_8.encode("\n" + revision + " " + subject));
            out.sync();
        }
    }

    void copyInto(OpenFiles files) throws IOException {
        if (exists()) {
            files.add(String.valueOf(file.getFileName()), Files.readAllBytes(file));
        }
    }
}
