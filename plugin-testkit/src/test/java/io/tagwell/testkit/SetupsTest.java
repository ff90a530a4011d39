package io.tagwell.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Row;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.settings.Problem;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SetupsTest {
    private final DestinationFactory factory = new LedgerFactory(url -> null);

    @Test
    void aSetupGivesRowsTheirAddressesAndJson() {
        DestinationSetup setup = Setups.destination(factory, """
                {'url': 'jdbc:x', 'subscriptions': {'s': {'Mode': 'Topic', 'topicfilter': 'a/+', 'Key': '[topic.2]-[instance.lot]'}}}""");
        Row row = TestLane.of(setup)
                .batch(TestLane.row("a/b", Map.of("lot", Value.of(7))))
                .row(0);
        assertThat(row.address(LedgerFactory.KEY)).isEqualTo("b-7");
        assertThat(new String(new RecordingDestinationContext().json(row), UTF_8))
                .startsWith("{\"instanceUri\":\"a/b\",\"anchor\":\"2026-05-28T20:26:40Z\"")
                .endsWith("\"lot\":7}");
    }

    @Test
    void theBindersAndTheFactorysFaultsAreReported() {
        String faulty =
                "{'Uri': 'x', 'Subscriptions': {'s': {'Mode': 'Topic', 'TopicFilter': '#', 'PayloadFormat': 'Raw'}}}";
        assertThat(Setups.problems(factory, faulty).errors())
                .extracting(Problem::path)
                .containsExactlyInAnyOrder("Uri", "Url", "Subscriptions:s:PayloadFormat");
        assertThatThrownBy(() -> Setups.destination(factory, "{'Url': 'x'}"))
                .hasMessage("Url: It must start with jdbc:");
    }
}
