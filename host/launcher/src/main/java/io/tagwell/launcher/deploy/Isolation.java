package io.tagwell.launcher.deploy;

import java.util.Collection;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.namespace.BundleNamespace;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Plugins are wired only to the plugin API, slf4j, OSGi and the JDK, and nothing is wired to a plugin. */
final class Isolation implements ResolverHook {
    static final String PLUGIN_LOCATION = "plugin:";
    static final String API = "io.tagwell.api";

    static boolean isPlugin(Bundle bundle) {
        return bundle.getLocation().startsWith(PLUGIN_LOCATION);
    }

    static boolean isApi(String packageOrClass) {
        return packageOrClass.equals(API) || packageOrClass.startsWith(API + ".");
    }

    static boolean allows(BundleRequirement requirement, BundleCapability capability) {
        Bundle user = requirement.getRevision().getBundle();
        Bundle provider = capability.getRevision().getBundle();
        if (isPlugin(provider)) {
            return provider.equals(user);
        }
        if (!isPlugin(user) || API.equals(provider.getSymbolicName())) {
            return true;
        }
        return switch (capability.getNamespace()) {
            case PackageNamespace.PACKAGE_NAMESPACE -> {
                String name = String.valueOf(capability.getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE));
                yield provider.getBundleId() == Constants.SYSTEM_BUNDLE_ID && !name.startsWith("io.tagwell.");
            }
            case BundleNamespace.BUNDLE_NAMESPACE -> false;
            // The Java version, the processor, Declarative Services: none of these shares a class.
            default -> true;
        };
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        candidates.removeIf(candidate -> !allows(requirement, candidate));
    }

    /** The deployer runs one version at a time, but resolves the next one beside it. */
    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {
        collisions.clear();
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void end() {}
}
