package io.tagwell.launcher.cli;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the demo's invented data out of every home but its own. */
final class DemoHome {
    static final String DEFAULT = "var-demo";

    /** Each section of the settings that has a port, with its default. */
    static final Map<String, Integer> PORTS = Map.of("Http", 4571, "Broker", 1883);

    private static final String MARK = "DEMO.txt";
    private static final int PORTS_TRIED = 20;

    private DemoHome() {}

    /**
     * Makes a missing or empty folder the demo's, and refuses any other that is not the demo's already. A new one moves
     * off the ports that another hub or broker has.
     *
     * @param variables the names in the environment, which may set a port
     */
    static void prepare(Home home, Map<String, Integer> ports, Set<String> variables) throws IOException {
        Path root = home.root();
        if (Files.exists(root.resolve(MARK))) {
            return;
        }
        if (!Files.isDirectory(root)) {
            Files.createDirectories(root);
        }
        try (Stream<Path> content = Files.list(root)) {
            if (content.findAny().isPresent()) {
                throw new IOException(root + " is in use, and the demo needs a home of its own. "
                        + "Leave --home out, or give it a new folder.");
            }
        }
        Files.writeString(root.resolve(MARK), "This is the home of Tagwell's demo. Delete it to start afresh.\n");
        List<String> moved = new ArrayList<>();
        for (Map.Entry<String, Integer> usual : ports.entrySet()) {
            String variable = "settings__" + usual.getKey() + "__Port";
            int port = variables.stream().anyMatch(variable::equalsIgnoreCase)
                    ? usual.getValue()
                    : firstFree(usual.getValue());
            if (port != usual.getValue()) {
                moved.add("  \"" + usual.getKey() + "\": { \"Port\": " + port + " }");
            }
        }
        if (!moved.isEmpty()) {
            Files.writeString(
                    Files.createDirectories(root.resolve("config")).resolve("settings.config"),
                    "{\n" + String.join(",\n", moved) + "\n}\n");
        }
    }

    /** The usual one if none is free: the hub then says so. */
    private static int firstFree(int usual) throws IOException {
        for (int port = usual; port < usual + PORTS_TRIED; port++) {
            if (isFree(port)) {
                return port;
            }
        }
        return usual;
    }

    private static boolean isFree(int port) throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (BindException taken) {
            return false;
        }
    }
}
