package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class SnowflakeContractTest extends DestinationContract {
    private StandIn snowflake;
    private TcpProxy link;

    @BeforeEach
    void start() throws IOException {
        snowflake = new StandIn();
        link = new TcpProxy(snowflake.port());
        snowflake.publicPort = link.port();
    }

    @AfterEach
    void stop() throws IOException {
        link.close();
        snowflake.close();
    }

    @Override
    protected DestinationFactory factory() {
        return new SnowflakeDestinationFactory();
    }

    @Override
    protected String config() {
        return "{" + snowflake.connection()
                + "\"Channel\": \"hub\", \"Subscriptions\": {\"all\": {\"Mode\": \"Topic\", \"TopicFilter\": \"#\"}}}";
    }

    @Override
    protected List<Long> landed() {
        return snowflake.rows().stream().map(row -> row.get(FIELD).asLong()).toList();
    }

    @Override
    protected void beginOutage() {
        link.down();
    }

    @Override
    protected void endOutage() {
        link.restore();
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of("x".repeat(4_000_000)))));
    }
}
