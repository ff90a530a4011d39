package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.launcher.service.BackupWriter;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A backup of which every byte and every name has been checked. See docs/formats/backup.md. */
final class BackupFile implements Closeable {
    private static final Pattern ENDING = Pattern.compile("Tagwell backup, format (\\d{1,9}), [^,]*\\z");
    private static final Pattern MILLIS = Pattern.compile("-?\\d{1,18}");
    private static final int ENDING_BYTES = 256;

    /** No path on Linux is longer. */
    private static final int MAX_NAME_CHARS = 4096;

    private static final int MAX_MANIFEST_BYTES = 1 << 20;

    /** A file of the home. */
    record Entry(String name, long bytes, long modifiedMillis) {}

    private final ZipFile zip;
    private final List<Entry> entries = new ArrayList<>();
    private final JsonNode manifest;

    private BackupFile(ZipFile zip) throws IOException {
        this.zip = zip;
        for (ZipEntry entry : zip.stream().toList()) {
            if (!staysInside(entry.getName())) {
                throw new IOException("its entry " + entry.getName() + " is not a file within the home");
            }
            if (!MILLIS.matcher(String.valueOf(entry.getComment())).matches()) {
                throw new IOException("its entry " + entry.getName() + " has no time");
            }
            entries.add(new Entry(entry.getName(), entry.getSize(), Long.parseLong(entry.getComment())));
        }
        if (zip.getEntry(BackupWriter.MANIFEST) == null) {
            throw new IOException("it lacks " + BackupWriter.MANIFEST);
        }
        try (InputStream in = read(BackupWriter.MANIFEST)) {
            manifest = new ObjectMapper().readTree(in.readNBytes(MAX_MANIFEST_BYTES));
        }
    }

    /** @param title what messages call the file */
    static BackupFile open(Path file, String title) throws IOException {
        if (!Files.exists(file)) {
            throw new NoSuchFileException(file.toString());
        }
        try {
            checkBytes(file);
            ZipFile zip = new ZipFile(file.toFile());
            try {
                return new BackupFile(zip);
            } catch (IOException e) {
                try (zip) {
                    throw e;
                }
            }
        } catch (IOException e) {
            throw new IOException(title + " cannot be used: " + e.getMessage() + ".", e);
        }
    }

    private static void checkBytes(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(in.length(), ENDING_BYTES)];
            in.seek(in.length() - end.length);
            in.readFully(end);
            Matcher ending = ENDING.matcher(new String(end, ISO_8859_1));
            if (!ending.find()) {
                throw new IOException("it is cut short, or is not a Tagwell backup");
            }
            if (Integer.parseInt(ending.group(1)) != BackupWriter.FORMAT) {
                throw new IOException(
                        "it has format " + ending.group(1) + ", and this Tagwell reads format " + BackupWriter.FORMAT);
            }
            in.seek(0);
            if (!ending.group().endsWith(" " + checksum(in, in.length() - BackupWriter.CHECKSUM_DIGITS))) {
                throw new IOException("it is damaged or cut short, since its checksum is wrong");
            }
        }
    }

    private static String checksum(RandomAccessFile in, long length) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[256 << 10];
        for (long left = length; left > 0; left -= buffer.length) {
            int count = (int) Math.min(left, buffer.length);
            in.readFully(buffer, 0, count);
            checksum.update(buffer, 0, count);
        }
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    private static boolean staysInside(String name) {
        // On Windows, a backslash or a drive's letter would lead out of the home.
        boolean windows = File.separatorChar == '\\';
        return name.length() <= MAX_NAME_CHARS
                && name.indexOf('\0') < 0
                && !(windows && (name.contains("\\") || name.contains(":")))
                && List.of(name.split("/", -1)).stream().noneMatch(List.of("", ".", "..")::contains);
    }

    List<Entry> entries() {
        return entries;
    }

    InputStream read(String name) throws IOException {
        return zip.getInputStream(zip.getEntry(name));
    }

    /** Whose backup it is, and of when. */
    String describe() {
        return "the hub " + manifest.path("hubName").asText() + " as it was at "
                + manifest.path("taken").asText();
    }

    /** Whether history's database could not be read. */
    boolean lacksHistory() {
        return manifest.path("lacksHistory").asBoolean();
    }

    /** What the backup does not hold, or a restore leaves to do. */
    List<String> notes() {
        return manifest.path("notes").valueStream().map(JsonNode::asText).toList();
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
