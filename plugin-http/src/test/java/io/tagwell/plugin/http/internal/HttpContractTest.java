package io.tagwell.plugin.http.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class HttpContractTest extends DestinationContract {
    private Webhook server;
    private TcpProxy link;

    @BeforeEach
    void start() throws IOException {
        server = new Webhook();
        server.answers = request -> Webhook.Answer.of(request.body().contains("poison") ? 422 : 200);
        link = new TcpProxy(server.port());
    }

    @AfterEach
    void stop() throws IOException {
        link.close();
        server.close();
    }

    @Override
    protected DestinationFactory factory() {
        return new HttpDestinationFactory();
    }

    @Override
    protected String config() {
        return """
                {"BaseUrl": "http://127.0.0.1:%d", "MaxAttempts": 1, "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "#"}}}
                """.formatted(link.port());
    }

    @Override
    protected List<Long> landed() throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (Webhook.Request request : server.accepted) {
            new ObjectMapper()
                    .readTree(request.body())
                    .forEach(row -> numbers.add(row.get(FIELD).asLong()));
        }
        return numbers;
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
        return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of("poison"))));
    }
}
