package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a payload comes to, from {@code /api/publish} to {@code /api/history}, in memory and sealed. */
class PayloadsIT {
    private static final AtomicInteger TOPICS = new AtomicInteger();
    private static Hub hub;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    /** Payloads, then samples as {@code field=value}, with {@code ~quality} unless good and {@code @time} unless arrival. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -3.75 | value=-3.75
            idle | value="idle"
            idle & {"mode":"auto"} | value="idle" mode="auto"
            {"fan":{"hz":50,"run":false},"note":null,"bins":[4,0.5]} | fan.hz=50 fan.run=false note=null bins=[4,0.5]
            {"ph":7} & {"ph":7.2} & {"ph":"dry"} | ph=7 ph=7.2 ph="dry"
            {"lot":"0042"} | lot="0042"
            {"a":-9007199254740995,"b":18446744073709551614} | a=-9007199254740995 b=18446744073709551614
            {"ts":1700000000.456,"x":2} | x=2@20.456
            {"timestamp":1700000000654321000,"x":2} | x=2@20.654321
            {"timestamp_ms":1700000001000.0,"value":false} | value=false@21
            {"Time":"2023-11-14T17:13:20.7654320-05:00","x":2} | x=2@20.765432
            {"time":0.75,"x":2} | time=0.75 x=2
            {"Time":"2024-02-03T04:05:06","x":2} | Time="2024-02-03T04:05:06" x=2
            {"Tank":{"Level":nan,"Temp":18}} | Tank.Level=null~0 Tank.Temp=18
            {"value":1.5,"quality":"Bad","ts":1700000000000} | value=1.5~0@20
            {"timestamp":1700000009000,"values":[{"id":"A.P","v":2.5,"q":true,"t":1700000000300},{"id":"A.P","v":0,"q":false,"t":1700000000400},{"id":"A.Job","v":"J1","q":true,"t":1700000000400}]} | A.P=2.5@20.300 A.P=0~0@20.400 A.Job="J1"@20.400
            [{"ts":1700000000000,"x":5},{"ts":1700000002000,"x":6}] | x=5@20 x=6@22
            {"ts":1700000009000,"x":9} & {"ts":1700000004000,"x":4} & {"ts":1700000004000,"x":5} | x=5@24 x=9@29
            {"ts":"2150-06-01T00:00:00Z","x":2} | x=2~64
            """)
    void becomesTheseSamples(String payloads, String samples) {
        String topic = "payloads/" + TOPICS.incrementAndGet();
        Instant sent = Instant.now().minusSeconds(60);
        for (String payload : payloads.split(" & ")) {
            hub.rest().publish(topic, payload);
        }
        assertThat(stored(topic, sent)).isEqualTo(samples);
        hub.rest().call("POST", "/api/historian/seal").expect(204);
        assertThat(stored(topic, sent)).isEqualTo(samples);
    }

    private static String stored(String topic, Instant sent) {
        List<String> found = new ArrayList<>();
        hub.rest().get("/api/topics?filter=" + topic).at("/topics/0/fields").forEachEntry((field, current) -> {
            for (JsonNode sample : hub.rest().history(topic, field)) {
                int quality = sample.path("quality").asInt();
                String time = sample.path("time").asText();
                found.add(field + "=" + sample.path("value") + (quality == 192 ? "" : "~" + quality)
                        + (Instant.parse(time).isAfter(sent)
                                        && !Instant.parse(time).isAfter(Instant.now())
                                ? ""
                                : "@" + time.replaceFirst("2023-11-14T22:13:(.*)Z", "$1")));
            }
        });
        return String.join(" ", found);
    }
}
