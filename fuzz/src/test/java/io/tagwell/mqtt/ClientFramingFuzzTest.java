package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.fuzz.Inputs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What a broker sends gives the same packets over a bare stream and in WebSocket frames, and may be any frames itself. */
class ClientFramingFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.hex(
                "32 08 0001 61 0007 00 6869  d0 00  40 02 0001",
                "30 ffffff7f 0001 23 00 61",
                "3d 06 0001 ff 0001 00",
                "89 01 61  82 7e 0002 d000  88 00");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException, InterruptedException {
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        for (int at = 0; at < input.length; at += 3) {
            int length = Math.min(3, input.length - at);
            frames.writeBytes(new byte[] {(byte) 0x89, 0, (byte) 0x82, (byte) length});
            frames.write(input, at, length);
        }
        for (boolean v5 : List.of(false, true)) {
            assertThat(read(webSocket(frames.toByteArray()), v5)).isEqualTo(read(new ByteArrayInputStream(input), v5));
        }
        assertThat(read(webSocket(input), true)).isNotEmpty();
    }

    private static List<String> read(InputStream in, boolean v5) throws InterruptedException {
        List<String> heard = new ArrayList<>();
        Receiver receiver = new Receiver() {
            @Override
            public void message(Message message, Runnable acknowledge) {
                assertThat(Topics.fault(message.topic())).isEmpty();
                heard.add(message.topic() + message.qos() + Arrays.toString(message.payload()));
            }

            @Override
            public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {
                heard.add(reason);
            }
        };
        PacketReader reader = new PacketReader(in, v5, 1000, receiver, new Outbox());
        try {
            while (true) {
                PacketReader.Control control = reader.next();
                heard.add(control.type() + Arrays.toString(control.body()));
            }
        } catch (IOException end) {
            heard.add(end.getClass().getName());
            return heard;
        }
    }

    /** In memory: the upgrade is answered once its request has been written. */
    private static InputStream webSocket(byte[] frames) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        InputStream answer = new InputStream() {
            private InputStream content;

            @Override
            public int read() throws IOException {
                return content().read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return content().read(into, offset, length);
            }

            private InputStream content() {
                if (content == null) {
                    content = new SequenceInputStream(
                            new ByteArrayInputStream(accept(request.toString(UTF_8))),
                            new ByteArrayInputStream(frames));
                }
                return content;
            }
        };
        return WebSocket.upgrade(new Link.Streams(answer, request), new Endpoint("localhost", 1, "/", null, null), "/")
                .in();
    }

    private static byte[] accept(String request) {
        String key = request.split("Sec-WebSocket-Key: ")[1].split("\r")[0] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        try {
            String proof = Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest(key.getBytes(UTF_8)));
            return ("HTTP/1.1 101\r\nSec-WebSocket-Accept: " + proof + "\r\n\r\n").getBytes(UTF_8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
