package io.tagwell.rest.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.rest.http.OpenApi;
import io.tagwell.rest.http.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.glassfish.jersey.server.model.Resource;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private final JsonNode paths =
            OpenApi.document(Route.of(Resources.ALL), "1.0.0").path("paths");

    @Test
    void everyRouteThatJerseyServesHasASummary() {
        List<String> served = new ArrayList<>();
        Resources.ALL.forEach(type -> collect(Resource.from(type), "", served));
        List<String> described = new ArrayList<>();
        paths.forEachEntry((path, verbs) -> verbs.forEachEntry((verb, operation) -> {
            assertThat(operation.path("summary").asText())
                    .as("%s %s", verb, path)
                    .isNotBlank();
            described.add(verb.toUpperCase(Locale.ROOT) + " " + path);
        }));
        assertThat(described).contains("GET /metrics").containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    void parametersHaveTheirTypesAndDefaults() {
        Map<String, JsonNode> parameters = paths.path("/api/history")
                .at("/get/parameters")
                .valueStream()
                .collect(Collectors.toMap(each -> each.path("name").asText(), each -> each));
        assertThat(parameters.get("topic").at("/schema/type").asText()).isEqualTo("array");
        assertThat(paths.path("/api/history/chart")
                        .at("/get/parameters/0/required")
                        .asBoolean())
                .isTrue();
        assertThat(parameters.get("from").path("required").asBoolean()).isFalse();
        assertThat(parameters.get("limit").path("schema")).hasToString("{\"type\":\"integer\",\"default\":10000}");
    }

    @Test
    void versionedRoutesDescribeTheirHeaders() {
        JsonNode settings = paths.path("/api/settings");
        assertThat(settings.at("/get/responses/200/headers").has("ETag")).isTrue();
        assertThat(settings.at("/patch/parameters").findValuesAsText("name")).contains("If-Match");
        assertThat(settings.at("/patch/responses").has("412")).isTrue();
    }

    private static void collect(Resource resource, String parent, List<String> routes) {
        String path = (parent + "/" + resource.getPath()).replaceAll("/+", "/").replaceAll("\\{(\\w+):[^}]*}", "{$1}");
        for (ResourceMethod method : resource.getResourceMethods()) {
            routes.add(method.getHttpMethod() + " " + path);
        }
        resource.getChildResources().forEach(child -> collect(child, path, routes));
    }
}
