package io.tagwell.launcher.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The part of {@code history} that writes a table. */
final class ExportOptions {
    private static final Map<String, String> MEDIA_TYPES = Map.of(
            "csv", "text/csv",
            "arrow", "application/vnd.apache.arrow.stream",
            "arrows", "application/vnd.apache.arrow.stream",
            "parquet", "application/vnd.apache.parquet");

    @Option(names = "--format", paramLabel = "FORMAT", description = "Write a table: csv, arrow or parquet.")
    private @Nullable String format;

    @Option(names = "--output", paramLabel = "FILE", description = "Write the table here. Its ending gives the format.")
    private @Nullable Path output;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description = "A table's rows: long, one a sample (the default), or wide, one a time.")
    private @Nullable String layout;

    @Option(names = "--filter", paramLabel = "FILTER", description = "A table's topics, such as 'plant/#'.")
    private @Nullable String filter;

    boolean isAsked() {
        return format != null || output != null || layout != null || filter != null;
    }

    boolean hasFilter() {
        return filter != null;
    }

    void write(HubOptions hub, Query series) throws IOException {
        CommandLine command = hub.commandLine();
        String name = format != null ? format : String.valueOf(output).replaceFirst("(?s).*\\.", "");
        String mediaType = MEDIA_TYPES.get(name.toLowerCase(Locale.ROOT));
        if (mediaType == null) {
            throw new ParameterException(command, "A table needs --format csv, arrow or parquet.");
        }
        if (output == null && isTerminal()) {
            throw new ParameterException(command, "A table is not for a terminal. Give --output FILE, or redirect it.");
        }
        if (output != null && Files.exists(output) && !Files.isRegularFile(output)) {
            throw new IOException(output + " is not a file.");
        }
        String route = "/api/history" + series.with("filter", filter).with("layout", layout);
        try (InputStream table = hub.connect().table(route, mediaType, command.getErr()::println)) {
            if (output == null) {
                copy(table, new FileOutputStream(FileDescriptor.out));
            } else {
                save(table, output);
            }
        }
    }

    /** Java 22 to 24 have a console even where the output is redirected. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal() {
        int java = Runtime.version().feature();
        return (java < 22 || java > 24) && System.console() != null;
    }

    /** A table that breaks off never takes the file's name. */
    private static void save(InputStream table, Path file) throws IOException {
        Path part = file.resolveSibling(file.getFileName() + ".part");
        try {
            try (OutputStream out = Files.newOutputStream(part)) {
                copy(table, out);
            }
            Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private static void copy(InputStream table, OutputStream out) throws IOException {
        try {
            table.transferTo(out);
        } catch (IOException e) {
            throw new IOException("The table is not whole: " + e.getMessage(), e);
        }
    }
}
