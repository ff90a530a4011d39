package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Events;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The routes that a live view is made of. */
class LiveIT {
    private static Hub hub;
    private static Rest rest;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
        rest = hub.rest();
    }

    @AfterAll
    static void stopsCleanlyWithStreamsOpen() throws IOException {
        try (Hub running = hub;
                Events open = open("/api/live?status=true")) {
            open.next("status");
            running.stop();
            assertThat(running.log()).doesNotContain("Exception");
        }
    }

    private static Events open(String path) throws IOException {
        return new Events(hub, path, hub.token());
    }

    @Test
    void browsesTheTreeAndShowsPayloads() {
        rest.publish("tree/Oven", "{ \"t\": 1 }");
        rest.call("POST", "/api/publish?topic=tree/Oven/raw", "image/png", new byte[] {-1, 0})
                .expect(204);

        assertThat(rest.get("/api/topics/tree?branch=tree")).isEqualTo(Json.parse("""
                {"nodes": [{"name": "Oven", "path": "tree/Oven", "topics": 2, "children": 1, "isTopic": true}],
                 "next": null}"""));
        JsonNode found = rest.get("/api/topics/tree?search=e/oVEN&limit=1");
        assertThat(found.path("total").asInt()).isEqualTo(2);
        assertThat(found.path("next").asText()).isEqualTo("tree/Oven");
        JsonNode text = rest.get("/api/topics/payload?topic=tree/Oven");
        assertThat(text.path("payload").asText()).isEqualTo("{ \"t\": 1 }");
        assertThat(text.path("origin").asText()).isEqualTo("rest");
        JsonNode bytes = rest.get("/api/topics/payload?topic=tree/Oven/raw");
        assertThat(bytes.path("payload").asText()).isEqualTo("/wA=");
        assertThat(bytes.path("encoding").asText()).isEqualTo("base64");
        rest.call("GET", "/api/topics/payload?topic=tree").expect(404);
    }

    @Test
    void streamsCurrentValuesThenChangesAndTheStatus() throws IOException {
        rest.publish("live/a", "{\"x\":1,\"y\":\"two\\nlines\"}");
        try (Events events = open("/api/live?topic=live/a&filter=live/new/%23&status=true")) {
            assertThat(events.next("values").path("topics"))
                    .isEqualTo(rest.get("/api/topics?filter=live/a").path("topics"));
            assertThat(events.next("status").at("/host/id"))
                    .isEqualTo(rest.get("/api/status").at("/host/id"));

            rest.publish("live/unwatched", "1");
            rest.publish("live/a", "{\"x\":18446744073709551615}");
            JsonNode fields = events.next("values").at("/topics/0/fields");
            assertThat(fields.fieldNames()).toIterable().containsExactly("x");
            assertThat(fields.at("/x/value").asText()).isEqualTo("18446744073709551615");

            rest.publish("live/new/b", "2");
            assertThat(events.next("values").findValuesAsText("topic")).containsExactly("live/new/b");
        }
    }

    @Test
    void takesTwoHundredTopicsAndNoMore() throws IOException {
        String query = IntStream.range(0, 200)
                .mapToObj(n -> "topic=" + Rest.encode("a/rather/long/path/to/a/machine/in/a/plant/" + n))
                .collect(Collectors.joining("&"));
        try (Events events = open("/api/live?" + query)) {
            assertThat(events.next("values").path("topics")).isEmpty();
        }
        rest.call("GET", "/api/live?topic=more&" + query).expect(400);
        rest.call("GET", "/api/live").expect(400);
    }

    @Test
    void readerThatStallsIsToldHowManyMessagesItSkipped() throws IOException {
        int sent = 200;
        try (Events events = open("/api/live/messages?filter=flood/%23")) {
            for (int n = 0; n < sent; n++) {
                rest.publish("flood/a", "x".repeat(60_000));
            }

            long seen = 0;
            long skipped = 0;
            while (seen + skipped < sent) {
                Events.Event event = events.next();
                seen += event.name().equals("message") ? 1 : 0;
                skipped += event.data().path("count").asLong();
            }
            assertThat(skipped).isPositive().isEqualTo(sent - seen);

            rest.publish("flood/b", "again");
            assertThat(events.next("message").path("payload").asText()).isEqualTo("again");
        }
    }

    @Test
    void streamsAreLimitedAndAVanishedReaderGivesUpItsPlace() throws IOException {
        String path = "/api/live/messages?filter=quiet";
        List<Events> streams = new ArrayList<>();
        try {
            do {
                streams.add(open(path));
            } while (streams.get(streams.size() - 1).status() == 200 && streams.size() <= 16);
            assertThat(streams.get(streams.size() - 1).status()).isEqualTo(503);
        } finally {
            for (Events stream : streams) {
                stream.close();
            }
        }
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            try (Events again = open(path)) {
                return again.status() == 200;
            }
        });
    }

    @Test
    void countsTraffic() {
        JsonNode before = rest.get("/api/traffic");
        rest.publish("counted", "1");
        rest.call("POST", "/api/publish?topic=%24bad", "1").expect(422);

        JsonNode after = rest.get("/api/traffic");
        for (String count : List.of("/hour/received", "/day/received", "/week/refused")) {
            assertThat(after.at(count).asLong())
                    .as(count)
                    .isEqualTo(before.at(count).asLong() + 1);
        }
        assertThat(after.at("/hour/buckets/59").fieldNames())
                .toIterable()
                .containsExactly("time", "received", "refused", "missed");
    }
}
