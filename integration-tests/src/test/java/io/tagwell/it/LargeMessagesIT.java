package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Rest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Messages at the size limit, which together are far more than the heap. */
class LargeMessagesIT {
    private static final int MESSAGES = 24;
    private static final int BYTES = 16 << 20;

    @RegisterExtension
    final Hub hub = new Hub();

    private final Rest rest = hub.rest();

    @Test
    void aSmallHeapTakesThemAllAndServesThemAfterAKill() {
        hub.environment("JAVA_OPTS", "-Xmx300m").start();
        byte[] payload = new byte[BYTES];
        Arrays.fill(payload, (byte) 'x');

        ExecutorService senders = Executors.newFixedThreadPool(MESSAGES);
        try {
            CompletableFuture.allOf(IntStream.range(0, MESSAGES)
                            .mapToObj(n -> CompletableFuture.runAsync(() -> publish("large/" + n, payload), senders))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } finally {
            senders.shutdownNow();
        }
        hub.kill();
        hub.start();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> rest.call("POST", "/api/historian/seal").status() == 204);

        for (String topic : List.of("large/0", "large/" + (MESSAGES - 1))) {
            assertThat(rest.history(topic, "value"))
                    .extracting(sample -> sample.path("value").asText().length())
                    .containsExactly(BYTES);
            assertThat(rest.get("/api/topics?filter=" + topic)
                            .at("/topics/0/fields/value/value")
                            .asText()
                            .length())
                    .isEqualTo(BYTES);
        }
    }

    /** A busy hub may ask for the message again. */
    private void publish(String topic, byte[] payload) {
        int status;
        do {
            status = rest.call("POST", "/api/publish?topic=" + topic, "text/plain", payload)
                    .status();
        } while (status == 503);
        assertThat(status).isEqualTo(204);
    }
}
