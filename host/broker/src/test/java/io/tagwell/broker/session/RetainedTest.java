package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.records.Envelope;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The limits on retained messages. */
class RetainedTest extends WithRig {
    private static final byte[] SMALL = {1};

    private final List<String> events = new ArrayList<>();
    private Context context;
    private Retained retained;
    private long sequence;

    @BeforeEach
    void build() {
        Exchange.Services services = new Exchange.Services(
                rig.engine.brokerStorage(),
                rig.access,
                (kind, severity, subject, message) -> events.add(message),
                Clock.systemUTC());
        context = new Context(services, HubSettings.DEFAULTS.broker(), Runnable::run, Runnable::run, Runnable::run);
        retained = new Retained(context);
    }

    @Test
    void atTheCountATopicIsStillReplacedAndAClearedOneMakesRoom() {
        numbers(0, 250_000).forEach(topic -> keep(topic, SMALL));
        assertThat(keep("one more", SMALL)).isFalse();
        assertThat(keep("0", SMALL)).isTrue();
        assertThat(keep("1", new byte[0])).isFalse();
        assertThat(keep("another", SMALL)).isTrue();

        assertThat(retained.count()).isEqualTo(250_000);
        assertThat(context.counts()).containsEntry(BrokerCounter.RETAINED_LIMIT, 1L);
        assertThat(events).singleElement().asString().contains("'one more' is not retained");
    }

    @Test
    void aMessageThatFindsNoRoomClearsTheOneBeforeIt() {
        byte[] mebibyteWithTopic = new byte[(1 << 20) - 4];
        numbers(1000, 2023).forEach(topic -> keep(topic, mebibyteWithTopic));
        assertThat(keep("last", mebibyteWithTopic)).isTrue();
        assertThat(retained.bytes()).isEqualTo(1L << 30);
        retained.takeChanged();

        assertThat(keep("last", new byte[(1 << 20) - 3])).isFalse();
        assertThat(retained.takeChanged()).containsEntry("last", null);
        assertThat(retained.bytes()).isEqualTo(1023L << 20);
    }

    @Test
    void deepTopicsAreLimitedOneByOneAndTogether() {
        assertThat(keep("a" + "/".repeat(512), SMALL)).isFalse();
        String deep = "/".repeat(511);
        numbers(1000, 5000).forEach(leaf -> keep(deep + leaf, SMALL));

        int eachBytes = 2 * 515 + 48 * 512;
        assertThat(retained.count()).isEqualTo((96 << 20) / eachBytes + 1);
    }

    private boolean keep(String topic, byte[] payload) {
        retained.keep(
                new Publication(++sequence, topic, topic.getBytes(UTF_8), payload, Envelope.NONE, 1, 1, true, "", 0));
        return retained.get(topic) != null;
    }
}
