package io.tagwell.rest.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** The OpenAPI document, made from the same annotations that route the requests. */
public final class OpenApi {
    private static final String PROBLEM = "#/components/responses/Problem";

    private OpenApi() {}

    public static ObjectNode document(List<Route> routes, String version) {
        ObjectNode document = Json.object().put("openapi", "3.0.3");
        document.putObject("info")
                .put("title", "Tagwell")
                .put("version", version)
                .put("description", "Each route under /api/destinations also answers under /api/instances.");
        document.putArray("security").addObject().putArray("bearer");
        ObjectNode paths = document.putObject("paths");
        for (Route route : routes) {
            paths.withObjectProperty(route.path()).set(route.verb().toLowerCase(Locale.ROOT), operation(route));
        }
        ObjectNode components = document.putObject("components");
        components
                .putObject("securitySchemes")
                .putObject("bearer")
                .put("type", "http")
                .put("scheme", "bearer");
        ObjectNode problem =
                components.putObject("responses").putObject("Problem").put("description", "An RFC 9457 problem");
        ObjectNode properties =
                schema(problem, ProblemMapper.MEDIA_TYPE).put("type", "object").putObject("properties");
        List.of("type", "title", "detail")
                .forEach(key -> properties.putObject(key).put("type", "string"));
        properties.putObject("status").put("type", "integer");
        return document;
    }

    private static ObjectNode operation(Route route) {
        Operation about = route.operation();
        ObjectNode operation = Json.object()
                .put(
                        "operationId",
                        route.verb().toLowerCase(Locale.ROOT)
                                + route.path().replaceAll("\\W+", "_").replaceFirst("_$", ""))
                .put("summary", about.value());
        operation.putArray("tags").add(route.path().replaceFirst("^(?:/api)?/([^/.]*).*", "$1"));
        if (about.open()) {
            operation.putArray("security");
        } else {
            operation
                    .put("x-role", about.role().label())
                    .put("x-confined", about.confined())
                    .put("x-clients", about.clients());
        }
        for (Parameter parameter : route.method().getParameters()) {
            describe(parameter, operation);
        }
        ObjectNode responses = operation.putObject("responses");
        ObjectNode success = responses
                .putObject(Integer.toString(about.status()))
                .put("description", HttpStatus.getMessage(about.status()));
        if (route.method().getReturnType() != void.class) {
            for (String mediaType : produced(route.method())) {
                schema(success, mediaType)
                        .put("type", mediaType.equals(MediaType.APPLICATION_JSON) ? "object" : "string");
            }
        }
        if (about.versioned()) {
            describeVersions(route, operation, success);
        }
        responses.putObject("default").put("$ref", PROBLEM);
        return operation;
    }

    private static void describeVersions(Route route, ObjectNode operation, ObjectNode success) {
        if (!route.verb().equals(HttpMethod.DELETE)) {
            header(success.putObject("headers").putObject(HttpHeaders.ETAG), "The version, for If-Match");
        }
        if (!route.verb().equals(HttpMethod.GET)) {
            ObjectNode parameter = operation.withArrayProperty("parameters").addObject();
            header(
                    parameter.put("name", HttpHeaders.IF_MATCH).put("in", "header"),
                    "The ETag that was read. If it has changed since, the reply is 412 and nothing is done");
            operation.withObjectProperty("responses").putObject("412").put("$ref", PROBLEM);
        }
    }

    private static void header(ObjectNode header, String description) {
        header.put("description", description).putObject("schema").put("type", "string");
    }

    private static String[] produced(Method method) {
        return Stream.of(
                        method.getAnnotation(Produces.class),
                        method.getDeclaringClass().getAnnotation(Produces.class))
                .filter(Objects::nonNull)
                .findFirst()
                .map(Produces::value)
                .orElseGet(() -> new String[0]);
    }

    private static void describe(Parameter parameter, ObjectNode operation) {
        PathParam inPath = parameter.getAnnotation(PathParam.class);
        QueryParam inQuery = parameter.getAnnotation(QueryParam.class);
        if (inPath != null || inQuery != null) {
            operation
                    .withArrayProperty("parameters")
                    .addObject()
                    .put(
                            "name",
                            inPath != null
                                    ? inPath.value()
                                    : requireNonNull(inQuery).value())
                    .put("in", inPath != null ? "path" : "query")
                    .put("required", inPath != null || parameter.isAnnotationPresent(Required.class))
                    .set("schema", schema(parameter));
        } else if (parameter.getType() == JsonNode.class) {
            schema(operation.putObject("requestBody"), MediaType.APPLICATION_JSON)
                    .put("type", "object");
        } else if (parameter.getType() == InputStream.class) {
            schema(operation.putObject("requestBody"), MediaType.APPLICATION_OCTET_STREAM)
                    .put("type", "string")
                    .put("format", "binary");
        }
    }

    private static ObjectNode schema(Parameter parameter) {
        Class<?> type = parameter.getType();
        ObjectNode schema = Json.object().put("type", "string");
        Optional<String> fallback =
                Optional.ofNullable(parameter.getAnnotation(DefaultValue.class)).map(DefaultValue::value);
        fallback.ifPresent(text -> schema.put("default", text));
        if (type == boolean.class) {
            schema.put("type", "boolean");
            fallback.ifPresent(text -> schema.put("default", Boolean.parseBoolean(text)));
        } else if (type == int.class || type == long.class || type == Long.class) {
            schema.put("type", "integer");
            fallback.ifPresent(text -> schema.put("default", Long.parseLong(text)));
        } else if (type == Instant.class) {
            schema.put("format", "date-time");
        } else if (type == List.class) {
            schema.put("type", "array").putObject("items").put("type", "string");
        } else if (type.isEnum()) {
            for (Object option : type.getEnumConstants()) {
                schema.withArrayProperty("enum").add(option.toString().toLowerCase(Locale.ROOT));
            }
        }
        return schema;
    }

    private static ObjectNode schema(ObjectNode message, String mediaType) {
        return message.withObjectProperty("content").putObject(mediaType).putObject("schema");
    }
}
