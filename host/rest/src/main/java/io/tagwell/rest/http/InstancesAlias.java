package io.tagwell.rest.http;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.UriInfo;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers {@code /api/instances}, as Timebase Bridge spells it, with the routes of {@code /api/destinations}. */
@PreMatching
public final class InstancesAlias implements ContainerRequestFilter {
    private static final Pattern ALIAS = Pattern.compile("^api/instances(?=/|$)");

    @Override
    public void filter(ContainerRequestContext request) {
        UriInfo uri = request.getUriInfo();
        Matcher alias = ALIAS.matcher(uri.getPath(false));
        if (alias.find()) {
            request.setRequestUri(uri.getRequestUriBuilder()
                    .replacePath(alias.replaceFirst("/api/destinations"))
                    .build());
        }
    }
}
