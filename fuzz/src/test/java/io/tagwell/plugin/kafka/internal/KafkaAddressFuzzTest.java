package io.tagwell.plugin.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A broker's address and an Event Hubs connection string read the same once they are printed. */
class KafkaAddressFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "SSL://a.example:9093/",
                "[::1]",
                "endpoint=sb://a.example/; SharedAccessKeyName=n;SharedAccessKey=k=;EntityPath=e");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        Server server = unlessRefused(() -> Server.parse(Inputs.text(input), 9092));
        if (server != null) {
            assertThat(Server.parse(server.toString(), 1)).isEqualTo(server);
        }
        ConnectionString string = unlessRefused(() -> ConnectionString.parse(Inputs.text(input)));
        if (string != null) {
            assertThat(ConnectionString.parse(string.text())).isEqualTo(string);
        }
    }

    private static <T> T unlessRefused(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException refused) {
            return null;
        }
    }
}
