package io.tagwell.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.SetupException;
import io.tagwell.api.source.SourceContext;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SourceThreadTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final SourceContext context = (SourceContext) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {SourceContext.class}, (proxy, method, arguments) -> {
                if (method.getName().equals("status")) {
                    heard.add(((Enum<?>) arguments[0]).name() + ": " + arguments[1]);
                }
                return "plant";
            });

    @Test
    void evenAnErrorIsShownAndFollowedByAnotherConnection() {
        SourceThread thread = new SourceThread("test", context, new SourceThread.Work() {
            private int attempts;

            @Override
            public void serveOneConnection() throws SetupException {
                if (++attempts == 1) {
                    throw new OutOfMemoryError("no thread");
                }
                throw new SetupException("refused");
            }

            @Override
            public Duration nextWait() {
                return attempts == 1 ? Duration.ZERO : Duration.ofDays(1);
            }

            @Override
            public void finished() {
                heard.add("finished");
            }
        });
        thread.start();
        await().until(() -> heard.size() == 3);
        thread.stop();
        thread.join(Duration.ofSeconds(30));
        assertThat(heard)
                .containsExactly(
                        "CONNECTING: null",
                        "CONNECTION_FAULT: java.lang.OutOfMemoryError: no thread",
                        "CONFIGURATION_ERROR: refused",
                        "finished");
    }
}
