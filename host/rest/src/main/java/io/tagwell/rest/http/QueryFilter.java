package io.tagwell.rest.http;

import jakarta.inject.Inject;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import java.lang.reflect.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.UrlEncoded;

/** Refuses a query that would be misread: a parameter that is unknown or repeated, or text that is not UTF-8. */
public final class QueryFilter implements ContainerRequestFilter {
    private final ResourceInfo resource;

    @Inject
    public QueryFilter(ResourceInfo resource) {
        this.resource = resource;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        String query = request.getUriInfo().getRequestUri().getRawQuery();
        if (query == null) {
            return;
        }
        Map<String, Class<?>> known = new LinkedHashMap<>();
        for (Parameter parameter : resource.getResourceMethod().getParameters()) {
            QueryParam name = parameter.getAnnotation(QueryParam.class);
            if (name != null) {
                known.put(name.value(), parameter.getType());
            }
        }
        decode(query).forEach((name, values) -> {
            if (!known.containsKey(name)) {
                throw ProblemException.badRequest("The parameter " + name + " is unknown. This route takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known.keySet())) + ".");
            }
            if (values.size() > 1 && known.get(name) != List.class) {
                throw ProblemException.badRequest("The parameter " + name + " is given more than once.");
            }
        });
    }

    private static Map<String, List<String>> decode(String query) {
        try {
            return UrlEncoded.decodeQuery(query);
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest("The query must be percent-encoded UTF-8.");
        }
    }
}
