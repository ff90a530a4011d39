package io.tagwell.launcher.deploy;

import io.tagwell.launcher.service.Deployment.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What the deployer keeps across restarts. It is all plain files: {@code accepted/} has the last good content of each
 * jar in {@code deploy/}, timed by when it was accepted, and {@code stopped/} an empty file per stopped plugin.
 */
final class PluginStore {
    private final Path accepted;
    private final Path stopped;
    private final Path incoming;
    private long lastAcceptedMillis;

    PluginStore(Path folder) throws IOException {
        Durable.createFolders(folder);
        accepted = Durable.createFolders(folder.resolve("accepted"));
        stopped = Durable.createFolders(folder.resolve("stopped"));
        incoming = Files.createDirectories(folder.resolve("incoming"));
        for (Path leftOver : list(incoming)) {
            Files.delete(leftOver);
        }
    }

    /** Copies a jar to where it cannot change while it is checked. The caller deletes the copy or has it accepted. */
    Path receive(InputStream jar) throws RefusedException, IOException {
        Path copy = incoming.resolve(UUID.randomUUID() + ".jar");
        byte[] buffer = new byte[64 * 1024];
        long size = 0;
        try (OutputStream out = Files.newOutputStream(copy)) {
            for (int read = jar.read(buffer); read >= 0; read = jar.read(buffer)) {
                size += read;
                if (size > PluginJar.MAX_BYTES) {
                    throw new RefusedException(
                            "it is larger than the limit of " + (PluginJar.MAX_BYTES >> 20) + " MiB");
                }
                out.write(buffer, 0, read);
            }
        } catch (IOException | RefusedException | RuntimeException e) {
            Files.deleteIfExists(copy);
            throw e;
        }
        return copy;
    }

    Path accept(String name, Path received) throws IOException {
        // Strictly increasing, so that the order is the same after a restart even if the clock was set back.
        lastAcceptedMillis = Math.max(lastAcceptedMillis + 1, System.currentTimeMillis());
        Files.setLastModifiedTime(received, FileTime.fromMillis(lastAcceptedMillis));
        Path copy = accepted.resolve(name);
        Durable.move(received, copy);
        return copy;
    }

    void forget(String name) throws IOException {
        Durable.delete(accepted.resolve(name));
    }

    /** The accepted copies, oldest first. */
    List<Path> load() throws IOException {
        Map<Path, Long> times = new HashMap<>();
        for (Path copy : list(accepted)) {
            long millis = Files.getLastModifiedTime(copy).toMillis();
            times.put(copy, millis);
            lastAcceptedMillis = Math.max(lastAcceptedMillis, millis);
        }
        return times.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean isStopped(String symbolicName) {
        return Files.exists(stopped.resolve(symbolicName));
    }

    void markStopped(String symbolicName) throws IOException {
        Durable.create(stopped.resolve(symbolicName));
    }

    void clearStopped(String symbolicName) throws IOException {
        Durable.delete(stopped.resolve(symbolicName));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
