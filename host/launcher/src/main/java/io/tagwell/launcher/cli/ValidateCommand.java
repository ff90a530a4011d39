package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.log.Logging;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Validation;
import io.tagwell.launcher.service.Validation.Finding;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "validate", description = "Checks the configuration files and the plugins. Changes nothing.")
final class ValidateCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--home", paramLabel = "DIR", description = "The home folder (default: ./var).")
    private Path homeFolder = Path.of(Home.DEFAULT);

    @Option(names = "--json", description = "Print the findings as JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        Home home = new Home(homeFolder);
        if (!Files.isDirectory(home.root())) {
            throw new IOException("There is no home folder at " + home.root() + ".");
        }
        if (Files.notExists(home.config()) && Files.notExists(home.deploy())) {
            throw new IOException(
                    home.root()
                            + " has no config/ or deploy/, so there is nothing to check. Give --home the folder that holds those.");
        }
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        return json ? reportAsJson(findings(home), out) : validate(home, out);
    }

    /** Prints the findings, and gives the exit code. */
    static int validate(Home home, PrintWriter out) throws IOException {
        return report(findings(home), out);
    }

    private static List<Finding> findings(Home home) throws IOException {
        Logging.errorsOnly();
        Path scratch = Files.createTempDirectory("tagwell-validate");
        try {
            return findings(home, scratch);
        } finally {
            try (Stream<Path> files = Files.walk(scratch)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private static List<Finding> findings(Home home, Path scratch) throws IOException {
        Host host = new Host(Installation.current(), home, scratch, Host.Purpose.VALIDATE);
        try {
            host.start();
            List<Finding> findings = new ArrayList<>();
            for (Deployment.PluginBundle bundle : host.deployment().bundles()) {
                String error = bundle.error();
                if (error != null) {
                    findings.add(new Finding(bundle.file(), "", error, true));
                }
            }
            findings.addAll(host.service(Validation.class)
                    .orElseThrow(() -> new IOException("The installation is damaged: the engine did not start."))
                    .validate());
            return findings;
        } finally {
            host.stop();
        }
    }

    private static int reportAsJson(List<Finding> findings, PrintWriter out) {
        boolean valid = findings.stream().noneMatch(Finding::error);
        ObjectNode report = JsonNodeFactory.instance.objectNode().put("valid", valid);
        ArrayNode list = report.putArray("findings");
        for (Finding finding : findings) {
            list.addObject()
                    .put("severity", finding.error() ? "error" : "warning")
                    .put("file", finding.file())
                    .put("path", finding.path())
                    .put("message", finding.message());
        }
        out.println(Printable.escape(report.toString()));
        return valid ? 0 : 1;
    }

    static int report(List<Finding> findings, PrintWriter out) {
        for (Finding finding : findings) {
            String place = finding.path().isEmpty() ? finding.file() : finding.file() + ": " + finding.path();
            out.println(
                    Printable.escape((finding.error() ? "error: " : "warning: ") + place + ": " + finding.message()));
        }
        long errors = findings.stream().filter(Finding::error).count();
        out.println(
                findings.isEmpty()
                        ? "The configuration is valid."
                        : count(errors, "error") + ", " + count(findings.size() - errors, "warning") + ".");
        return errors == 0 ? 0 : 1;
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
