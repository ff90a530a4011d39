package io.tagwell.plugin.mqtt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;

/** Plays a broker by hand, for what Mosquitto cannot be made to say. It reads only packets of under 128 bytes. */
final class ScriptedBroker implements AutoCloseable {
    static final int CONNECT = 1;
    static final int PUBLISH = 3;
    static final int PUBACK = 4;
    static final int PUBREC = 5;
    static final int PUBCOMP = 7;
    static final int SUBSCRIBE = 8;
    static final int PINGREQ = 12;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private Socket client;

    ScriptedBroker() throws IOException {
        listener.setSoTimeout(30_000);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Takes the next connection, and gives the body of its CONNECT. */
    byte[] accept() throws IOException {
        hangUp();
        client = listener.accept();
        client.setSoTimeout(30_000);
        return expect(CONNECT);
    }

    /** Accepts, and answers with this CONNACK, on another thread. */
    CompletableFuture<Void> welcome(String connack) {
        return CompletableFuture.runAsync(() -> {
            try {
                accept();
                send(connack);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    byte[] expect(int type) throws IOException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        assertThat(in.readUnsignedByte() >> 4).as("the type of the next packet").isEqualTo(type);
        return in.readNBytes(in.readUnsignedByte());
    }

    /** Answers the next SUBSCRIBE of MQTT 3, and gives its filter. */
    String answerSubscribe(String code) throws IOException {
        byte[] body = expect(SUBSCRIBE);
        send("90 03 " + HexFormat.of().formatHex(body, 0, 2) + code);
        return new String(body, 4, body.length - 5, UTF_8);
    }

    void send(String hex) throws IOException {
        client.getOutputStream().write(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    void hangUp() throws IOException {
        if (client != null) {
            client.close();
        }
    }

    @Override
    public void close() throws IOException {
        hangUp();
        listener.close();
    }
}
