package io.tagwell.rest.http;

import io.tagwell.engine.access.Access;
import io.tagwell.engine.access.Session;
import io.tagwell.engine.access.Sessions;
import io.tagwell.engine.hub.Hub;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the {@link Caller}, and turns away whoever has no valid token or session, before routing. */
@PreMatching
public final class Authentication implements ContainerRequestFilter {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final String CSRF_HEADER = "X-CSRF-Token";

    private final Supplier<Hub> hub;
    private final Set<String> open;

    public Authentication(Supplier<Hub> hub, List<Route> routes) {
        this.hub = hub;
        open = routes.stream()
                .filter(route -> route.operation().open())
                .map(route -> route.verb() + " " + route.path())
                .collect(Collectors.toSet());
    }

    @Override
    public void filter(ContainerRequestContext request) {
        boolean reads = onlyReads(request);
        String verb = reads ? HttpMethod.GET : request.getMethod();
        if (open.contains(verb + " /" + request.getUriInfo().getPath(false))) {
            if (!reads && isFromAnotherSite(request)) {
                throw new ProblemException(403, "A page of another site cannot sign in to this hub.");
            }
            return;
        }
        Matcher bearer = BEARER.matcher(Objects.toString(request.getHeaderString(HttpHeaders.AUTHORIZATION), ""));
        request.setSecurityContext(bearer.matches() ? byToken(bearer.group(1)) : byCookie(request));
    }

    static boolean onlyReads(ContainerRequestContext request) {
        return request.getMethod().equals(HttpMethod.GET) || request.getMethod().equals(HttpMethod.HEAD);
    }

    private Caller byToken(String token) {
        if (hub.get().adminToken().matches(token)) {
            return Caller.ADMINISTRATOR;
        }
        Access access = hub.get().access();
        return Caller.ofClient(access, token)
                .or(() -> access.apiTokens().find(token).map(Caller::ofToken))
                .orElseThrow(() -> unknown("The token is not valid."));
    }

    private Caller byCookie(ContainerRequestContext request) {
        Sessions sessions = hub.get().access().sessions();
        Session session = SessionCookie.of(hub.get(), request.getUriInfo())
                .secretIn(request.getHeaderString(HttpHeaders.COOKIE))
                .flatMap(sessions::use)
                .orElseThrow(() -> unknown("Sign in, or send the header Authorization: Bearer <token>."));
        if (!onlyReads(request) && !session.hasCsrfToken(Objects.toString(request.getHeaderString(CSRF_HEADER), ""))) {
            throw new ProblemException(
                    403, "Send the csrfToken of GET /api/session in the header " + CSRF_HEADER + ".");
        }
        return Caller.ofSession(sessions, session);
    }

    private ProblemException unknown(String detail) {
        return new ProblemException(
                401,
                detail,
                Json.object().put("setup", hub.get().access().sessions().needsSetup()));
    }

    /** There is no CSRF token before a sign-in. A browser says where its request is from, and a script says nothing. */
    private static boolean isFromAnotherSite(ContainerRequestContext request) {
        String site = request.getHeaderString("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeaderString("Origin");
        return origin != null && !origin.endsWith("://" + request.getHeaderString(HttpHeaders.HOST));
    }
}
