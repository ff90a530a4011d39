package io.tagwell.rest.http;

import io.tagwell.engine.access.Role;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;

/** Holds each request to the {@link Operation} of the method that it was routed to. */
@Priority(Priorities.AUTHORIZATION)
public final class Authorization implements ContainerRequestFilter {
    private final ResourceInfo resource;

    @Inject
    public Authorization(ResourceInfo resource) {
        this.resource = resource;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        // Jersey answers OPTIONS with a method of its own, which has none.
        Operation operation = resource.getResourceMethod().getAnnotation(Operation.class);
        if (operation != null && operation.open()) {
            return;
        }
        Caller caller = Caller.of(request.getSecurityContext());
        if (caller.role().isEmpty()) {
            if (operation == null || !operation.clients()) {
                throw new ProblemException(403, "An API client's token reaches only publish, topics and history.");
            }
            return;
        }
        Role least = operation == null ? Role.ADMINISTRATOR : operation.role();
        if (!caller.has(least)) {
            throw new ProblemException(
                    403, "This needs " + (least == Role.ENGINEER ? "an engineer or " : "") + "an administrator.");
        }
        if (caller.workspace() != null && (operation == null || !operation.confined())) {
            throw new ProblemException(
                    403,
                    "This concerns the whole hub, and you are confined to the workspace " + caller.workspace() + ".");
        }
    }
}
