package io.tagwell.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Jar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Makes plugin bundles for a hub to load. */
public final class PluginJars {
    private PluginJars() {}

    /**
     * Bundles the whole package of a test class with bnd, as a plugin's own build would. So give each test plugin a
     * package to itself, and mark its factory {@code @Component}.
     *
     * @param instructions more for bnd, or in place of the defaults: {@code "Import-Package: org.absent,*"}
     */
    public static byte[] build(String symbolicName, String version, Class<?> member, String... instructions)
            throws Exception {
        try (Builder bnd = new Builder();
                Stream<Path> bundles = Files.list(Distribution.FOLDER.resolve("bundles"))) {
            bnd.addClasspath(Path.of(member.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toFile());
            for (Path api : bundles.filter(jar -> jar.getFileName().toString().startsWith("tagwell-plugin-api"))
                    .toList()) {
                bnd.addClasspath(api.toFile());
            }
            bnd.setProperty("Bundle-SymbolicName", symbolicName);
            bnd.setProperty("Bundle-Version", version);
            bnd.setProperty("Import-Package", "!org.jspecify.*,*");
            bnd.setProperty("-privatepackage", member.getPackageName());
            bnd.setProperty("-noimportjava", "true");
            for (String instruction : instructions) {
                String[] parts = instruction.split(":", 2);
                bnd.setProperty(parts[0].strip(), parts[1].strip());
            }
            Jar jar = bnd.build();
            assertThat(bnd.getErrors()).as("bnd's errors").isEmpty();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            jar.write(bytes);
            return bytes.toByteArray();
        }
    }

    /** A shipped plugin, such as {@code mqtt}, under another version: an upgrade to drop in. */
    public static byte[] shipped(String name, String version) throws IOException {
        return withHeader(Files.readAllBytes(Distribution.plugin(name)), "Bundle-Version", version);
    }

    /** The same jar with one manifest header set. */
    public static byte[] withHeader(byte[] jar, String name, String value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarInputStream in = new JarInputStream(new ByteArrayInputStream(jar))) {
            Manifest manifest = in.getManifest();
            manifest.getMainAttributes().putValue(name, value);
            try (JarOutputStream out = new JarOutputStream(bytes, manifest)) {
                for (JarEntry entry = in.getNextJarEntry(); entry != null; entry = in.getNextJarEntry()) {
                    out.putNextEntry(new JarEntry(entry.getName()));
                    in.transferTo(out);
                }
            }
        }
        return bytes.toByteArray();
    }
}
