package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;

import io.tagwell.launcher.migrate.Migration;
import io.tagwell.launcher.migrate.Report;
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

@Command(name = "migrate", description = "Takes over a Timebase Bridge folder, and lists what is left to do.")
final class MigrateCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "DIR", description = "Bridge's data folder, with any type descriptions saved in it.")
    private @Nullable Path folder;

    @Option(names = "--home", paramLabel = "HOME", description = "The home folder (default: ./var).")
    private Path homeFolder = Path.of(Home.DEFAULT);

    @Override
    public Integer call() throws IOException {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        Home home = new Home(homeFolder);
        Report report = Migration.run(requireNonNull(folder), home.root());
        report.done().forEach(line -> out.println(Printable.escape(line)));
        out.println();
        out.println("Left to do in " + Printable.escape(home.root().toString()) + ":");
        report.todo().forEach(line -> out.println("- " + Printable.escape(line)));
        out.println();
        out.println("What tagwell validate says of it now:");
        out.flush();
        ValidateCommand.validate(home, out);
        return 0;
    }
}
