package io.tagwell.plugin.mqtt.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.value.Value;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.RecordingSourceContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MqttLoopTest extends PluginTest {
    private static String onLocalhost(String config) {
        return config.replace("127.0.0.1", "localhost");
    }

    @ParameterizedTest
    @CsvSource({
        "site/#, site/#, [topic.path]",
        "#, #, copy/[topic.path]",
        "$share/g/site/+/temp, site/line1/#, [topic.path]",
        "fixed, #, fixed",
        "site/#, site/#, site/[instance.line]/[topic.2]",
        "a/#, +/+/+/+, [topic.1]/[topic.4]/[topic.3]/[topic.2]"
    })
    void aLoopIsRefusedWhicheverStartsFirst(String read, String sent, String topic) throws Exception {
        int port = mosquitto().port();
        String config = onLocalhost(at(port, sending(sent, topic, "")));
        Out early = destination(config);

        source(at(port, reading(read))).running();

        assertThat(early.context().failures()).singleElement().isInstanceOf(SetupException.class);
        assertThat(early.context().failures().get(0)).hasMessageContainingAll("loop", "brg_7e5701", "src_7e5702");
        assertThatThrownBy(() -> destination(config))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("loop");
        assertThatThrownBy(() -> destinations.check(Setups.destination(destinations, config), early.context()))
                .hasMessageContaining("loop");
    }

    @Test
    void aTopicThatComesBackAndLeadsNowhereIsLegalAndRepeatsAreKept() throws Exception {
        int port = mosquitto().port();
        In in = source(at(port, reading("#"))).running();
        Out out = destination(at(port, sending("site/#", "copy/[topic.path]", "'PayloadFormat': 'Raw'")));

        out.write(raw("site/a", "1"), raw("site/a", "1"));

        in.stores("1", "1");
    }

    @Test
    void aRingOverTwoBrokersStopsOneDestinationAndSparesOneThatOnlyFeedsIt() throws Exception {
        int east = mosquitto().port();
        int west = mosquitto().port();
        source(at(east, reading("a/#")), new RecordingSourceContext("fromEast")).running();
        Out toWest =
                destination(at(west, sending("a/+", "b/[topic.2]", "")), new RecordingDestinationContext("toWest"));
        Out toEast =
                destination(at(east, sending("b/+", "a/[topic.2]", "")), new RecordingDestinationContext("toEast"));
        Out feeder =
                destination(at(east, sending("c/+", "a/[topic.2]", "")), new RecordingDestinationContext("feeder"));

        source(at(west, reading("b/#", "c/#")), new RecordingSourceContext("fromWest"))
                .running();

        assertThat(toEast.context().failures().get(0))
                .hasMessageContainingAll("toEast", "fromEast", "toWest", "fromWest");
        assertThat(toWest.context().failures()).isEmpty();
        assertThat(feeder.context().failures()).isEmpty();
    }

    @Test
    void aLoopThatOnlyARowsValuesCloseIsRefusedBeforeItIsPublished() throws Exception {
        int port = mosquitto().port();
        source(at(port, reading("site/#"))).running();
        Out out = destination(at(port, sending("site/#", "[instance.area]/[topic.2]", "")));

        assertThat(out.write(TestLane.row("site/a", Map.of("area", Value.of("cloud"))))
                        .rejections())
                .isEmpty();
        assertThatThrownBy(() -> out.write(TestLane.row("site/a", Map.of("area", Value.of("site")))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("loop");
    }

    @Test
    void aRefusedDestinationWaitsForTheSourcesAfterARestartAndRunsOnceTheLoopIsGone() throws Exception {
        int port = mosquitto().port();
        String config = at(port, forwarding(""));
        RecordingDestinationContext context = new RecordingDestinationContext();
        In in = source(at(port, reading("#"))).running();
        assertThatThrownBy(() -> destination(config, context)).isInstanceOf(SetupException.class);
        in.stop();

        FutureTask<Out> opening = new FutureTask<>(() -> destination(config, context));
        Thread opener = new Thread(opening);
        opener.start();
        soon().until(() -> opener.getState() == Thread.State.TIMED_WAITING);
        In late = source(at(port, reading("#")));
        assertThatThrownBy(opening::get).hasCauseInstanceOf(SetupException.class);

        late.stop();
        assertThat(destination(config, context).write(raw("a", "1")).rejections())
                .isEmpty();
    }

    @Test
    void aSharedClientIdIsRefusedBeforeItTakesTheSessionOver() throws Exception {
        int port = mosquitto().port();
        String id = "'ClientId': 'hub', ";
        In first = source(at(port, id + reading("a"))).running();

        assertThatThrownBy(() -> destination(at(port, id + sending("x", "y", ""))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("ClientId 'hub'");
        source(at(port, id + reading("b")), new RecordingSourceContext("second"))
                .reaches(Status.CONFIGURATION_ERROR);

        assertThat(first.context().reports()).hasSize(2);
    }
}
