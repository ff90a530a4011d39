package io.tagwell.rest.http;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resource method, as its annotations declare it. */
public record Route(String verb, String path, Method method) {
    /** The routes of these resource classes, by path. */
    public static List<Route> of(List<Class<?>> resources) {
        List<Route> routes = new ArrayList<>();
        for (Class<?> resource : resources) {
            for (Method method : resource.getMethods()) {
                for (Annotation annotation : method.getAnnotations()) {
                    HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
                    if (verb != null) {
                        String path = part(resource.getAnnotation(Path.class)) + part(method.getAnnotation(Path.class));
                        routes.add(new Route(
                                verb.value(), path.replaceAll(":[^}]*}", "}").replaceAll("/+", "/"), method));
                    }
                }
            }
        }
        routes.sort(Comparator.comparing(Route::path).thenComparing(Route::verb));
        return routes;
    }

    private static String part(@Nullable Path path) {
        return path == null ? "" : "/" + path.value();
    }

    public Operation operation() {
        return requireNonNull(method.getAnnotation(Operation.class), () -> method + " has no @Operation");
    }
}
