package io.tagwell.launcher.deploy;

import io.tagwell.launcher.service.Deployment.RefusedException;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/**
 * A jar whose manifest says that it is a bundle.
 *
 * @param file what the operator knows it as, such as {@code deploy/acme.jar}
 * @param bytes a file that nobody else changes
 */
record PluginJar(String symbolicName, String version, String file, Path bytes) {
    static final long MAX_BYTES = 256L << 20;
    private static final long MAX_UNPACKED_BYTES = 4 * MAX_BYTES;
    private static final Pattern SYMBOLIC_NAME = Pattern.compile("\\w[\\w.-]{0,199}");

    static PluginJar read(String file, Path bytes) throws RefusedException {
        Manifest manifest;
        try (JarFile jar = new JarFile(bytes.toFile(), false)) {
            manifest = jar.getManifest();
        } catch (IOException e) {
            throw damaged(e);
        }
        Attributes headers = manifest == null ? new Attributes() : manifest.getMainAttributes();
        String header = headers.getValue(Constants.BUNDLE_SYMBOLICNAME);
        if (header == null) {
            throw new RefusedException("it is not an OSGi bundle: its manifest has no Bundle-SymbolicName");
        }
        String name = header.split(";", -1)[0].strip();
        if (!SYMBOLIC_NAME.matcher(name).matches()) {
            throw new RefusedException(
                    "its Bundle-SymbolicName is not a name of up to 200 letters, digits, dots, dashes and underscores");
        }
        if (headers.getValue(Constants.FRAGMENT_HOST) != null) {
            throw new RefusedException("it is a fragment of another bundle, and a plugin must stand alone");
        }
        String version = Objects.requireNonNullElse(headers.getValue(Constants.BUNDLE_VERSION), "0.0.0");
        try {
            Version.parseVersion(version);
        } catch (IllegalArgumentException e) {
            throw new RefusedException("its Bundle-Version is " + version + ", and must look like 1.2.3 or 1.2.3.beta");
        }
        return new PluginJar(name, version.strip(), file, bytes);
    }

    /** Checks every entry against its checksum. The JDK does not, and would fail only when a class is first needed. */
    void verify() throws RefusedException {
        byte[] buffer = new byte[64 * 1024];
        long unpacked = 0;
        try (JarFile jar = new JarFile(bytes.toFile(), false)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                try (CheckedInputStream in = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
                    for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                        unpacked += read;
                        if (unpacked > MAX_UNPACKED_BYTES) {
                            throw new RefusedException(
                                    "it unpacks to more than the limit of " + (MAX_UNPACKED_BYTES >> 20) + " MiB");
                        }
                    }
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException(entry.getName() + " does not match its checksum");
                    }
                }
            }
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    PluginJar at(String newFile, Path newBytes) {
        return new PluginJar(symbolicName, version, newFile, newBytes);
    }

    String title() {
        return symbolicName + " " + version;
    }

    private static RefusedException damaged(IOException e) {
        return new RefusedException("it is not a complete jar: half-copied or damaged (" + Causes.of(e) + ")");
    }
}
