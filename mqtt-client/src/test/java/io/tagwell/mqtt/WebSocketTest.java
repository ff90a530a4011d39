package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class WebSocketTest {
    private static final Endpoint ENDPOINT = new Endpoint("::1", 80, "/mqtt", null, null);

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    /** A server that answers the upgrade with this status, and then sends these frames. */
    private Link.Streams connect(int status, String frames) throws IOException {
        InputStream reply = new InputStream() {
            private InputStream bytes;

            @Override
            public int read() throws IOException {
                if (bytes == null) {
                    ByteArrayOutputStream all = new ByteArrayOutputStream();
                    all.write(("HTTP/1.1 " + status + " X\r\nsec-websocket-accept: " + proof() + "\r\n\r\n")
                            .getBytes(UTF_8));
                    all.write(HexFormat.of().parseHex(frames.replace(" ", "")));
                    bytes = new ByteArrayInputStream(all.toByteArray());
                }
                return bytes.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return bytes.read(into, offset, length);
            }
        };
        return WebSocket.upgrade(new Link.Streams(reply, sent), ENDPOINT, "/mqtt?é=1");
    }

    private String proof() throws IOException {
        String key = sent.toString(UTF_8).split("Sec-WebSocket-Key: ")[1].split("\r")[0];
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1")
                    .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(digest);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    @Test
    void joinsFragmentsAndAnswersAPingBetweenThem() throws IOException {
        Link.Streams streams = connect(
                101, "02 01 61" + "89 01 7a" + "00 00" + "80 7e 0001 62" + "82 7f 0000000000000001 63" + "88 00");
        assertThat(sent.toString(UTF_8)).startsWith("GET /mqtt?%C3%A9=1 HTTP/1.1\r\nHost: [::1]:80\r\n");
        sent.reset();

        assertThat(streams.in().readAllBytes()).asString(UTF_8).isEqualTo("abc");

        byte[] pong = sent.toByteArray();
        assertThat(pong).hasSize(7).startsWith(0x8a, 0x81);
        assertThat(pong[6] ^ pong[2]).isEqualTo('z');
    }

    @Test
    void aWrongPathIsTheSetUpsFault() {
        assertThatThrownBy(() -> connect(404, ""))
                .isInstanceOf(WebSocket.RefusedException.class)
                .hasMessageContaining("WebSocketPath");
    }

    @Test
    void aGatewayWithoutItsBrokerIsAnOutage() {
        assertThatThrownBy(() -> connect(502, ""))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining("502");
    }
}
