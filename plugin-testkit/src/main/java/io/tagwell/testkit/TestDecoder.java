package io.tagwell.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.mqtt.Message;
import java.util.List;
import java.util.Objects;

/**
 * Feeds messages to a decoder as the hub would, a second apart. It also decodes each one as the hub would after a crash,
 * with another instance that is opened at the snapshot, and fails the test if the two differ.
 */
public final class TestDecoder implements AutoCloseable {
    private record Received(Message message, long arrivalMicros, String origin, boolean live)
            implements ReceivedMessage {}

    private final DecoderFactory factory;
    private final RecordingDecoderContext context;
    private final Decoder decoder;
    private long arrivalMicros = TestLane.TIME_MICROS;

    public TestDecoder(DecoderFactory factory) throws Exception {
        this.factory = factory;
        context = new RecordingDecoderContext(factory.format());
        decoder = factory.open(new byte[0], context);
    }

    /** The open decoder, for its other methods. */
    public Decoder decoder() {
        return decoder;
    }

    public RecordingDecoderContext context() {
        return context;
    }

    public RecordedSamples decode(String topic, String payload) throws Exception {
        return decode(Message.of(topic, payload.getBytes(UTF_8)));
    }

    /** What the decoder throws becomes the {@link RecordedSamples#refusal}. */
    public RecordedSamples decode(Message message) throws Exception {
        arrivalMicros += 1_000_000;
        try (Decoder recovered = factory.open(decoder.snapshot(), new RecordingDecoderContext(factory.format()))) {
            RecordedSamples first = decode(decoder, message, true);
            assertEquals(
                    outcome(first),
                    outcome(decode(recovered, message, false)),
                    "Opened at its snapshot, the decoder makes something else of the same message");
            return first;
        }
    }

    private RecordedSamples decode(Decoder with, Message message, boolean live) {
        RecordedSamples samples = new RecordedSamples();
        Message copy = new Message(message.topic(), message.payload().clone(), message.qos(), message.retained());
        try {
            with.decode(new Received(copy, arrivalMicros, "built-in", live), samples);
        } catch (Exception e) {
            samples.discard(Objects.toString(e.getMessage(), e.toString()));
        }
        return samples;
    }

    private static List<Object> outcome(RecordedSamples made) {
        return List.of(
                made.samples(),
                made.marks(),
                made.refusal(),
                made.earlier().stream().map(TestDecoder::outcome).toList());
    }

    @Override
    public void close() throws Exception {
        decoder.close();
    }
}
