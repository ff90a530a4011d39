package io.tagwell.broker.session;

import io.tagwell.broker.packet.Protocol;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a broker of its own. */
abstract class WithRig {
    Rig rig;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        rig = new Rig(1, home);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    Device v3(String clientId) {
        return rig.device(clientId, Protocol.V3_1_1);
    }

    Device v5(String clientId) {
        return rig.device(clientId, Protocol.V5);
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }
}
