package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;

import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "restore",
        description = "Restores a backup into an empty home. Its sources and destinations stay stopped until resumed.")
final class RestoreCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "What tagwell backup saved.")
    private @Nullable Path file;

    @Option(names = "--home", paramLabel = "DIR", description = "An empty or new folder (default: ./var).")
    private Path homeFolder = Path.of(Home.DEFAULT);

    @Override
    public Integer call() throws IOException {
        Home home = new Home(homeFolder);
        Restore.requireEmpty(home);
        Path archive = requireNonNull(file);
        try (BackupFile backup = BackupFile.open(archive, archive.toString())) {
            Restore.unpack(backup, home);
            PrintWriter out = requireNonNull(command).commandLine().getOut();
            out.println(Printable.escape("Restored " + backup.describe() + " into " + home.root() + "."));
            backup.notes().forEach(note -> out.println(Printable.escape(note)));
            out.println("Start it with tagwell serve. Its sources and destinations stay stopped until tagwell resume.");
        }
        return 0;
    }
}
