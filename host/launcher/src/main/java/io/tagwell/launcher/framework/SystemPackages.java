package io.tagwell.launcher.framework;

import io.tagwell.launcher.service.Launch;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.osgi.framework.Constants;
import org.osgi.service.component.ComponentContext;
import org.osgi.util.promise.Promise;
import org.slf4j.Logger;

/** The packages on the launcher's class path that bundles may import. {@code cnf/tagwell.bndrun} lists the same. */
final class SystemPackages {
    private static final List<Class<?>> SHARED_LIBRARIES =
            List.of(Logger.class, ComponentContext.class, Promise.class, org.osgi.util.function.Function.class);

    private SystemPackages() {}

    static String exports() throws IOException {
        List<String> exports = new ArrayList<>();
        exports.add(Launch.class.getPackageName() + ";version="
                + Installation.version().split("-")[0]);
        for (Class<?> member : SHARED_LIBRARIES) {
            try (JarFile jar = new JarFile(jarOf(member).toFile(), false)) {
                exports.add(jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE));
            }
        }
        return String.join(",", exports);
    }

    private static Path jarOf(Class<?> member) throws IOException {
        try {
            return Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
