package io.tagwell.launcher.framework;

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

    private final List<ComponentConfigurationDTO> configurations = new ArrayList<>();
    private final boolean unreadable;

    /** Looks at a bundle that has been started. */
    public Components(BundleContext framework, Bundle bundle) {
        ServiceComponentRuntime runtime =
                framework.getService(framework.getServiceReference(ServiceComponentRuntime.class));
        Collection<ComponentDescriptionDTO> descriptions = runtime.getComponentDescriptionDTOs(bundle);
        descriptions.forEach(description -> configurations.addAll(runtime.getComponentConfigurationDTOs(description)));
        unreadable = descriptions.isEmpty() && bundle.getHeaders().get("Service-Component") != null;
    }

    /** Why a component could not be made, if one could not. */
    public Optional<String> failure() {
        if (unreadable) {
            return Optional.of("its component descriptions (Service-Component) are missing or cannot be read");
        }
        return configurations.stream()
                .filter(component -> component.failure != null)
                .map(component ->
                        "the component " + component.description.name + " failed: " + rootCause(component.failure))
                .findFirst();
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
