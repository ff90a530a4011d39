package io.tagwell.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.value.Value;
import org.junit.jupiter.api.Test;

class TestDecoderTest {
    private record Counting(boolean remembers) implements DecoderFactory {
        @Override
        public String format() {
            return "Test.Counting";
        }

        @Override
        public Decoder open(byte[] snapshot, DecoderContext context) {
            return new Decoder() {
                private int count = snapshot.length;

                @Override
                public void decode(ReceivedMessage received, SampleSink samples) {
                    samples.add("count", "n", received.arrivalMicros(), Value.of(++count));
                    samples.add(received.message().topic(), "seen", received.arrivalMicros(), Value.TRUE);
                }

                @Override
                public byte[] snapshot() {
                    return new byte[remembers ? count : 0];
                }
            };
        }
    }

    @Test
    void aDecoderWhoseSnapshotIsWholePasses() throws Exception {
        try (TestDecoder decoder = new TestDecoder(new Counting(true))) {
            decoder.decode("a", "");
            assertThat(decoder.decode("a", "").values("count")).containsEntry("n", Value.of(2));
        }
    }

    @Test
    void stateThatIsNotInTheSnapshotFailsTheTest() throws Exception {
        try (TestDecoder decoder = new TestDecoder(new Counting(false))) {
            decoder.decode("a", "");
            assertThatThrownBy(() -> decoder.decode("a", "")).hasMessageContaining("Opened at its snapshot");
        }
    }

    @Test
    void anExceptionRefusesTheMessageAndDropsItsSamples() throws Exception {
        try (TestDecoder decoder = new TestDecoder(new Counting(true))) {
            RecordedSamples samples = decoder.decode("$SYS/a", "");
            assertThat(samples.refusal().orElseThrow()).contains("$SYS/a");
            assertThat(samples.samples()).isEmpty();
        }
    }
}
