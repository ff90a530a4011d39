package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.text.Causes;
import io.tagwell.launcher.text.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. Exit codes: 0 for success, 1 for a failure, 2 for a wrong command line. */
@Command(
        name = "tagwell",
        description = "An industrial data hub that does not lose what it has acknowledged.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ServeCommand.class,
            ValidateCommand.class,
            MigrateCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ResumeCommand.class,
            StatusCommand.class,
            ClientCommand.class,
            PluginCommand.class,
            UserCommand.class,
            HistoryCommand.class,
            ImportCommand.class,
            CompletionCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Not System.out: serve and validate turn that into a feed of the log.
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        int exitCode = run(out, err, args);
        // Halted, so that no shutdown hook or thread of a plugin can keep the process.
        Runtime.getRuntime().halt(exitCode);
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        int exitCode = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                // A topic or a field may begin with an at sign.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((thrown, command, parsed) -> {
                    if (thrown instanceof IOException failure) {
                        err.println("tagwell: " + Printable.escape(Causes.of(failure)));
                        return 1;
                    }
                    throw thrown;
                })
                .execute(args);
        if (out.checkError() && exitCode == 0) {
            err.println("tagwell: The output could not be written: its disk is full, or its pipe was closed.");
            exitCode = 1;
        }
        err.flush();
        return exitCode;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Tagwell " + Installation.version()};
        }
    }
}
