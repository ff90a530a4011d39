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
import java.util.Objects;
import org.eclipse.jetty.util.UrlEncoded;

/** Refuses a query that would be misread: a parameter that is unknown, repeated or missing, or text that is not UTF-8. */
public final class QueryFilter implements ContainerRequestFilter {
    private final ResourceInfo resource;

    @Inject
    public QueryFilter(ResourceInfo resource) {
        this.resource = resource;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Map<String, List<String>> given =
                decode(Objects.toString(request.getUriInfo().getRequestUri().getRawQuery(), ""));
        Map<String, Parameter> known = new LinkedHashMap<>();
        for (Parameter parameter : resource.getResourceMethod().getParameters()) {
            QueryParam name = parameter.getAnnotation(QueryParam.class);
            if (name != null) {
                known.put(name.value(), parameter);
            }
        }
        given.forEach((name, values) -> {
            Parameter parameter = known.get(name);
            if (parameter == null) {
                throw ProblemException.badRequest("The parameter " + name + " is unknown. This route takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known.keySet())) + ".");
            }
            if (values.size() > 1 && parameter.getType() != List.class) {
                throw ProblemException.badRequest("The parameter " + name + " is given more than once.");
            }
        });
        known.forEach((name, parameter) -> {
            if (parameter.isAnnotationPresent(Required.class) && !given.containsKey(name)) {
                throw ProblemException.badRequest("The parameter " + name + " is required.");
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
