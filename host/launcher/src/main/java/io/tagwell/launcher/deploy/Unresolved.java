package io.tagwell.launcher.deploy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.namespace.BundleNamespace;
import org.osgi.framework.namespace.ExecutionEnvironmentNamespace;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Says in plain words why a plugin does not resolve. */
final class Unresolved {
    private static final int MOST_NAMED = 5;
    private static final Pattern LOWEST_VERSION = Pattern.compile("(?<!!)\\(version>?=([^)]+)\\)");

    private Unresolved() {}

    static String explain(BundleContext framework, Bundle plugin) {
        FrameworkWiring wiring = framework.getBundle().adapt(FrameworkWiring.class);
        List<String> reasons = plugin.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
                .filter(Unresolved::isMandatory)
                .filter(requirement -> wiring.findProviders(requirement).stream()
                        .noneMatch(capability -> Isolation.allows(requirement, capability)))
                .map(requirement -> explain(framework, requirement))
                .distinct()
                .toList();
        if (reasons.isEmpty()) {
            return "the packages that it imports conflict with those that it carries";
        }
        String named = reasons.stream().limit(MOST_NAMED).collect(Collectors.joining("; "));
        return reasons.size() > MOST_NAMED ? named + "; and " + (reasons.size() - MOST_NAMED) + " more" : named;
    }

    private static boolean isMandatory(BundleRequirement requirement) {
        Map<String, String> directives = requirement.getDirectives();
        return directives.getOrDefault("resolution", "mandatory").equals("mandatory")
                && directives.getOrDefault("effective", "resolve").equals("resolve");
    }

    private static String explain(BundleContext framework, BundleRequirement requirement) {
        String namespace = requirement.getNamespace();
        String filter = requirement.getDirectives().getOrDefault("filter", "");
        String name = firstGroup(Pattern.compile(Pattern.quote(namespace) + "=([^)]+)"), filter)
                .orElse(filter);
        String version = firstGroup(LOWEST_VERSION, filter).orElse("of another version");
        return switch (namespace) {
            case PackageNamespace.PACKAGE_NAMESPACE -> explainPackage(framework, requirement, name, version);
            case BundleNamespace.BUNDLE_NAMESPACE ->
                "it requires the bundle " + name + ", and a plugin must carry its own libraries";
            case ExecutionEnvironmentNamespace.EXECUTION_ENVIRONMENT_NAMESPACE ->
                "it needs Java " + version + ", and the hub runs on Java "
                        + Runtime.version().feature();
            default -> "it needs " + namespace + " " + filter + ", which the hub does not offer";
        };
    }

    private static String explainPackage(
            BundleContext framework, BundleRequirement requirement, String name, String wanted) {
        Optional<Object> offered = Stream.of(framework.getBundles())
                .filter(bundle -> !Isolation.isPlugin(bundle))
                .map(bundle -> bundle.adapt(BundleRevision.class))
                .flatMap(revision -> revision.getDeclaredCapabilities(PackageNamespace.PACKAGE_NAMESPACE).stream())
                .filter(capability -> Isolation.allows(requirement, capability))
                .map(BundleCapability::getAttributes)
                .filter(attributes -> name.equals(attributes.get(PackageNamespace.PACKAGE_NAMESPACE)))
                .map(attributes -> attributes.get(PackageNamespace.CAPABILITY_VERSION_ATTRIBUTE))
                .findFirst();
        if (Isolation.isApi(name)) {
            return offered.map(has -> "it was built for plugin API " + wanted + ", and this hub has " + has)
                    .orElse("it was built for another plugin API version, which has the package " + name);
        }
        return offered.map(has -> "it needs the package " + name + " " + wanted + ", and this hub has " + has)
                .orElse("it needs the package " + name + ", which it does not carry and the hub does not offer");
    }

    private static Optional<String> firstGroup(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
    }
}
