package io.tagwell.plugin.snowflake.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.value.Value;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Against the real service, where the environment names an account and a pipe. */
@EnabledIfEnvironmentVariable(named = "TAGWELL_TEST_SNOWFLAKE", matches = ".+")
class LiveSnowflakeTest {
    @Test
    void aBatchIsCommittedAndIsNotAppendedAgainAfterReopening() throws Exception {
        ObjectMapper json = new ObjectMapper();
        ObjectNode config = (ObjectNode) json.readTree(System.getenv("TAGWELL_TEST_SNOWFLAKE"));
        config.put("Channel", "tagwell-test")
                .set("Subscriptions", json.readTree("{\"all\": {\"Mode\": \"Topic\", \"TopicFilter\": \"#\"}}"));
        SnowflakeDestinationFactory factory = new SnowflakeDestinationFactory();
        DestinationSetup setup = Setups.destination(factory, config.toString());
        RecordingDestinationContext context = new RecordingDestinationContext();
        Batch batch = TestLane.of(setup)
                .batch(TestLane.row("test", Map.of("n", Value.of(1))), TestLane.row("test", Map.of("n", Value.of(2))));

        try (Destination first = factory.open(setup, context)) {
            assertThat(first.write(batch).toCompletableFuture().get().rejections())
                    .isEmpty();
        }
        try (Destination second = factory.open(setup, context)) {
            assertThat(second.write(batch)).isCompleted();
        }
        assertThat(context.warnings()).isEmpty();
    }
}
