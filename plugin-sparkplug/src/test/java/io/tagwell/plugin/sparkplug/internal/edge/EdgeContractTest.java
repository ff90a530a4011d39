package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class EdgeContractTest extends DestinationContract {
    private Scada scada;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        scada = new Scada(folder, "max_queued_messages 0");
    }

    @AfterEach
    void stop() throws IOException {
        scada.close();
    }

    @Override
    protected DestinationFactory factory() {
        return new EdgeNodeFactory();
    }

    @Override
    protected String config() {
        return Stage.config(
                scada.address() + "'PrimaryHostId': 'None', 'UseAliases': true, 'MaxPacketBytes': 4096,", Stage.TOPICS);
    }

    @Override
    protected List<Long> landed() {
        return scada.host().seen.stream()
                .map(seen -> ((Double) seen.value()).longValue())
                .toList();
    }

    @Override
    protected void beginOutage() {
        scada.link.down();
    }

    @Override
    protected void endOutage() {
        scada.link.restore();
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(TestLane.row(TOPIC, Map.of(FIELD, Value.of("x".repeat(5000)))));
    }
}
