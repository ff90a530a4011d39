package io.tagwell.launcher.framework;

import io.tagwell.launcher.text.Causes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** What Declarative Services made of a bundle. A bundle starts without complaint even if its components fail. */
public final class Components {
    private static final String CAUSED_BY = "Caused by: ";

    private final Bundle bundle;
    private final ServiceComponentRuntime runtime;
    private final Collection<ComponentDescriptionDTO> descriptions;
    private final List<ComponentConfigurationDTO> configurations = new ArrayList<>();

    /** Looks at a bundle that has been started. */
    public Components(BundleContext framework, Bundle bundle) {
        this.bundle = bundle;
        runtime = framework.getService(framework.getServiceReference(ServiceComponentRuntime.class));
        descriptions = runtime.getComponentDescriptionDTOs(bundle);
        descriptions.forEach(description -> configurations.addAll(runtime.getComponentConfigurationDTOs(description)));
    }

    /** Why a component could not be made, if one could not. */
    public Optional<String> failure() {
        if (descriptions.isEmpty() && bundle.getHeaders().get("Service-Component") != null) {
            return Optional.of("its component descriptions (Service-Component) are missing or cannot be read");
        }
        // Declarative Services logs a class that will not load, but does not record it as a failure.
        for (ComponentDescriptionDTO description : descriptions) {
            try {
                bundle.loadClass(description.implementationClass);
            } catch (ClassNotFoundException | LinkageError e) {
                return Optional.of("the component " + description.name + " cannot be loaded: " + Causes.root(e));
            }
        }
        return configurations.stream()
                .filter(component -> component.failure != null)
                .map(component ->
                        "the component " + component.description.name + " failed: " + rootCause(component.failure))
                .findFirst();
    }

    /** Withdraws the components that work, in the background, for a bundle that cannot be stopped. */
    public void disableActive() {
        configurations.stream()
                .filter(component -> component.state == ComponentConfigurationDTO.ACTIVE)
                .forEach(component -> runtime.disableComponent(component.description));
    }

    /** Which service a component waits for, if one waits. */
    public Optional<String> missingService() {
        return configurations.stream()
                .filter(component -> component.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE)
                .flatMap(component -> Stream.of(component.description.references)
                        .filter(reference -> Stream.of(component.unsatisfiedReferences)
                                .anyMatch(unsatisfied -> unsatisfied.name.equals(reference.name)))
                        .map(reference -> "the component " + component.description.name + " needs the service "
                                + reference.interfaceName + ", which is not there"))
                .findFirst();
    }

    private static String rootCause(String stackTrace) {
        int last = stackTrace.lastIndexOf("\n" + CAUSED_BY);
        String cause = last < 0 ? stackTrace : stackTrace.substring(last + 1 + CAUSED_BY.length());
        return cause.lines().findFirst().orElse("no cause was given");
    }
}
