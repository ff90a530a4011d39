package io.tagwell.plugin.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Sends three events to a real namespace. The variable holds a connection string with an {@code EntityPath}. */
@EnabledIfEnvironmentVariable(named = "TAGWELL_TEST_EVENT_HUBS", matches = ".+")
class LiveEventHubsTest {
    @Test
    void theServiceAcknowledgesEvents() throws Exception {
        DestinationFactory factory = new EventHubsDestinationFactory();
        String config = "{'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#'}}"
                + Sender.key("ConnectionString", System.getenv("TAGWELL_TEST_EVENT_HUBS")) + "}";
        factory.check(Setups.destination(factory, config), new RecordingDestinationContext());
        try (Sender sender = new Sender(factory, config)) {
            assertThat(sender.write(Sender.rows(1, 3)).rejections()).isEmpty();
        }
    }
}
