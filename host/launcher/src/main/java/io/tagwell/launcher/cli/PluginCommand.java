package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.scaffold.PluginKind;
import io.tagwell.launcher.scaffold.PluginProject;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "plugin",
        description = "Helps to write a plugin.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = PluginCommand.New.class)
final class PluginCommand {
    private PluginCommand() {}

    @Command(name = "new", description = "Writes the Maven project of a working plugin, with its tests.")
    static final class New implements Callable<Integer> {
        @Spec
        private @Nullable CommandSpec command;

        @Parameters(paramLabel = "DIR", description = "A new or empty folder.")
        private Path folder = Path.of("");

        @Option(names = "--kind", paramLabel = "KIND", description = "destination (the default), source or decoder.")
        private PluginKind kind = PluginKind.DESTINATION;

        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "What a configuration calls it, such as Acme.Lake"
                        + " (default: Example.File, Example.Folder or Example.Pairs).")
        private @Nullable String type;

        @Option(
                names = "--package",
                paramLabel = "NAME",
                description = "The Java package, which also names the bundle (default: the type in lower case).")
        private @Nullable String javaPackage;

        @Override
        public Integer call() throws IOException {
            CommandLine commandLine = requireNonNull(command).commandLine();
            String named = requireNonNullElse(type, kind.exampleType());
            PluginProject project;
            try {
                project = new PluginProject(kind, named, javaPackage);
            } catch (IllegalArgumentException e) {
                throw new ParameterException(commandLine, Printable.escape(String.valueOf(e.getMessage())), e);
            }
            project.writeTo(folder, Installation.current());
            PrintWriter out = commandLine.getOut();
            out.printf("Wrote the %s %s to %s.%n", kind, named, Printable.escape(folder.toString()));
            out.printf(
                    "Run mvn package there, and copy target/%s.jar into the deploy/ folder of a hub's home.%n",
                    project.artifactId());
            out.println("Its README.md has a configuration to try.");
            return 0;
        }
    }
}
