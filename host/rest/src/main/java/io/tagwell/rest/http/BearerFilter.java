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
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns away whoever has no valid token, before routing: only the routes that are marked open are let through. */
@PreMatching
public final class BearerFilter implements ContainerRequestFilter {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

    private final Supplier<Hub> hub;
    private final Set<String> open;

    public BearerFilter(Supplier<Hub> hub, List<Route> routes) {
        this.hub = hub;
        open = routes.stream()
                .filter(route -> route.operation().open())
                .map(route -> route.verb() + " " + route.path())
                .collect(Collectors.toSet());
    }

    @Override
    public void filter(ContainerRequestContext request) {
        String verb = request.getMethod().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.getMethod();
        if (open.contains(verb + " /" + request.getUriInfo().getPath(false))) {
            return;
        }
        Matcher bearer = BEARER.matcher(Objects.toString(request.getHeaderString(HttpHeaders.AUTHORIZATION), ""));
        if (!bearer.matches()) {
            throw new ProblemException(401, "Send the header Authorization: Bearer <token>.");
        }
        request.setSecurityContext(
                identify(bearer.group(1)).orElseThrow(() -> new ProblemException(401, "The token is not valid.")));
    }

    private Optional<Caller> identify(String token) {
        return hub.get().adminToken().matches(token) ? Optional.of(Caller.ADMINISTRATOR) : Optional.empty();
    }
}
