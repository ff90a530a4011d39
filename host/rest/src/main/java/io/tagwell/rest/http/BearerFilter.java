package io.tagwell.rest.http;

import io.tagwell.engine.hub.Hub;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns away whoever has no valid token, before routing. A route is for administrators alone unless its
 * {@link Operation} says otherwise.
 */
@PreMatching
public final class BearerFilter implements ContainerRequestFilter {
    private static final String CALLER_NOW = "io.tagwell.callerNow";
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

    private final Supplier<Hub> hub;
    private final Set<String> open;
    private final Set<String> forClients;

    public BearerFilter(Supplier<Hub> hub, List<Route> routes) {
        this.hub = hub;
        open = keys(routes, Operation::open);
        forClients = keys(routes, Operation::clients);
    }

    @Override
    public void filter(ContainerRequestContext request) {
        String verb = request.getMethod().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.getMethod();
        String route = verb + " /" + request.getUriInfo().getPath(false);
        if (open.contains(route)) {
            return;
        }
        Matcher bearer = BEARER.matcher(Objects.toString(request.getHeaderString(HttpHeaders.AUTHORIZATION), ""));
        if (!bearer.matches()) {
            throw new ProblemException(401, "Send the header Authorization: Bearer <token>.");
        }
        Caller caller =
                identify(bearer.group(1)).orElseThrow(() -> new ProblemException(401, "The token is not valid."));
        if (!caller.isAdministrator() && !forClients.contains(route)) {
            throw new ProblemException(403, "An API client's token reaches only publish, topics and history.");
        }
        request.setSecurityContext(caller);
        Supplier<Optional<Caller>> again = () -> identify(bearer.group(1));
        request.setProperty(CALLER_NOW, again);
    }

    /** For a reply that lasts: its caller with the rights of the moment, or nothing once it is not valid. */
    @SuppressWarnings("unchecked")
    public static Supplier<Optional<Caller>> callerNow(ContainerRequestContext request) {
        return (Supplier<Optional<Caller>>) request.getProperty(CALLER_NOW);
    }

    private Optional<Caller> identify(String token) {
        Hub running = hub.get();
        return running.adminToken().matches(token)
                ? Optional.of(Caller.ADMINISTRATOR)
                : running.access().bearer(token).map(Caller::ofClient);
    }

    private static Set<String> keys(List<Route> routes, Predicate<Operation> wanted) {
        return routes.stream()
                .filter(route -> wanted.test(route.operation()))
                .map(route -> route.verb() + " " + route.path())
                .collect(Collectors.toSet());
    }
}
