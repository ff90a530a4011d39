package io.tagwell.rest.http;

import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Response;
import java.net.URI;

/** Has the engine's audit records name the caller, and records a change that its route has not put in words. */
public final class AuditTrail implements ContainerRequestFilter, ContainerResponseFilter {
    private static final String OWED = AuditTrail.class.getName();

    private final ResourceInfo resource;
    private final Provider<Hub> hub;

    @Inject
    public AuditTrail(ResourceInfo resource, Provider<Hub> hub) {
        this.resource = resource;
        this.hub = hub;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        // A reply that was finished on another thread has left its actor on this one.
        Actor.leave();
        if (request.getSecurityContext().getUserPrincipal() instanceof Caller caller) {
            Actor actor = Actor.enter(caller.name());
            Operation operation = resource.getResourceMethod().getAnnotation(Operation.class);
            if (!Authentication.onlyReads(request) && operation != null && operation.audited()) {
                request.setProperty(OWED, actor);
            }
        }
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        Actor.leave();
        if (response.getStatusInfo().getFamily() == Response.Status.Family.SUCCESSFUL
                && request.getProperty(OWED) instanceof Actor actor
                && !actor.hasAudited()) {
            URI uri = request.getUriInfo().getRequestUri();
            String target = uri.getPath() + (uri.getQuery() == null ? "" : "?" + uri.getQuery());
            String name = Caller.of(request.getSecurityContext()).name();
            Actor.record(hub.get().events(), Events.HUB, name + " called " + request.getMethod() + " " + target);
        }
    }
}
