package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;

import io.tagwell.launcher.deploy.Durable;
import io.tagwell.launcher.text.Causes;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Saves all that a running hub holds, secrets included, in one file.")
final class BackupCommand implements Callable<Integer> {
    @Mixin
    private HubOptions hub = new HubOptions();

    @Parameters(
            paramLabel = "FILE",
            description = "A ZIP archive. One that exists is replaced once the new one is whole.")
    private @Nullable Path file;

    @Override
    public Integer call() throws IOException {
        Path given = requireNonNull(file).toAbsolutePath();
        if (Files.exists(given) && !Files.isRegularFile(given)) {
            throw new IOException(given + " is not a plain file. Name one, such as tagwell.zip.");
        }
        Path target = Files.exists(given) ? given.toRealPath() : given;
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw new IOException("There is no folder " + folder + ".");
        }
        RestClient client = hub.connect();
        Path partial = PrivateFiles.createFile(folder.resolve(".tagwell-backup-" + UUID.randomUUID() + ".partial"));
        partial.toFile().deleteOnExit();
        try {
            download(client, partial);
            String description;
            List<String> notes;
            boolean lacksHistory;
            // Windows does not rename an open zip.
            try (BackupFile backup = BackupFile.open(partial, "Nothing was saved. What the hub sent")) {
                description = backup.describe();
                notes = backup.notes();
                lacksHistory = backup.lacksHistory();
            }
            if (lacksHistory) {
                // It must neither replace a whole backup, nor pass for one in a script that deletes older ones.
                Path beside = folder.resolve(target.getFileName() + ".without-history");
                Durable.move(partial, beside);
                throw new IOException(
                        "The backup is not whole, so it was saved as " + beside + ". " + String.join(" ", notes));
            }
            Durable.move(partial, target);
            PrintWriter out = hub.commandLine().getOut();
            out.println(
                    Printable.escape("Saved " + description + " in " + given + " (" + Files.size(target) + " bytes)."));
            notes.forEach(note -> out.println(Printable.escape(note)));
        } finally {
            Files.deleteIfExists(partial);
        }
        return 0;
    }

    private static void download(RestClient client, Path to) throws IOException {
        try (InputStream in = client.download("/api/backup", "application/zip")) {
            try (OutputStream out = Files.newOutputStream(to)) {
                in.transferTo(out);
            } catch (IOException e) {
                throw new IOException(
                        "Nothing was saved, since the backup broke off: " + Causes.of(e)
                                + ". If the cause lies with the hub, its events name it.",
                        e);
            }
        }
    }
}
