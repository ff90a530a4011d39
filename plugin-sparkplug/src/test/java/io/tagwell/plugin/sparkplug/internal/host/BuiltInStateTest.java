package io.tagwell.plugin.sparkplug.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Qos;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BuiltInStateTest {
    private final Bench hub = new Bench();

    private List<String> told() {
        return hub.builtInBroker().published().stream()
                .map(message -> message.topic() + " " + new String(message.payload(), UTF_8).contains("true"))
                .toList();
    }

    @Test
    void isOfflineWhileTheHubCannotStore() {
        hub.pass(200);
        assertThat(told()).isEmpty();
        hub.configure(Map.of("HostId", "hq"));
        hub.pass(200);
        hub.storageFault = "The disk is full";
        hub.pass(200);
        hub.pass(200);
        hub.storageFault = null;
        hub.pass(200);
        assertThat(told()).containsExactly("spBv1.0/STATE/hq true", "spBv1.0/STATE/hq false", "spBv1.0/STATE/hq true");
        assertThat(hub.builtInBroker().published())
                .allMatch(message -> message.retained() && message.qos() == Qos.AT_LEAST_ONCE);
    }

    @Test
    void correctsAnotherClientAndRetiresANameThatChangedDuringARestart() throws IOException {
        hub.configure(Map.of("HostId", "hq"));
        hub.pass(200);
        hub.receive("spBv1.0/STATE/hq", "{\"online\":false,\"timestamp\":1}".getBytes(UTF_8));
        hub.pass(200);
        hub.configure(Map.of("HostId", "new"));
        hub.restart();
        assertThat(told())
                .containsExactly(
                        "spBv1.0/STATE/hq true",
                        "spBv1.0/STATE/hq true",
                        "spBv1.0/STATE/hq false",
                        "spBv1.0/STATE/new true");
    }
}
