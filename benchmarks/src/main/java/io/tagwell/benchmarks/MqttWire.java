package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/**
 * A bare MQTT 3.1.1 client at QoS 1, so light that the cores go to what is measured. One thread at a time, except that one
 * may {@link #send} while another awaits the acknowledgments.
 */
public final class MqttWire implements Closeable {
    private static final int CONNECT = 0x10;
    private static final int CONNACK = 0x20;
    private static final int PUBLISH_QOS_1 = 0x32;
    private static final int PUBACK = 0x40;
    private static final int SUBSCRIBE = 0x82;
    private static final int SUBACK = 0x90;

    private final Socket socket;
    private final DataOutputStream out;
    private final ByteBuffer in;
    private int type;
    private int bodyStart;

    /** Returns once the broker has accepted it, with a clean session and no keep-alive to mind. */
    public MqttWire(int port, String clientId, int bufferBytes) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), bufferBytes));
        in = ByteBuffer.allocate(bufferBytes).limit(0);
        header(CONNECT, 12 + clientId.length());
        out.writeUTF("MQTT");
        out.write(new byte[] {4, 2, 0x7F, 0});
        out.writeUTF(clientId);
        expect(CONNACK);
        if (in.get(bodyStart + 1) != 0) {
            throw new IOException("The broker refused the connection with code " + in.get(bodyStart + 1));
        }
    }

    public MqttWire(int port, String clientId) throws IOException {
        this(port, clientId, 64 << 10);
    }

    public void subscribe(String filter) throws IOException {
        header(SUBSCRIBE, 5 + filter.length());
        out.writeShort(1);
        out.writeUTF(filter);
        out.write(1);
        expect(SUBACK);
        if (in.get(bodyStart + 2) != 1) {
            throw new IOException("The broker did not grant " + filter + " at QoS 1");
        }
    }

    /** Publishes with up to {@code window} unacknowledged, and returns when all are acknowledged. */
    public void publish(String topic, int count, int window, IntFunction<byte[]> payloads) throws IOException {
        publish(number -> topic, count, window, payloads);
    }

    public void publish(IntFunction<String> topics, int count, int window, IntFunction<byte[]> payloads)
            throws IOException {
        int sent = 0;
        for (int acknowledged = 0; acknowledged < count; acknowledged++) {
            for (; sent < count && sent - acknowledged < window; sent++) {
                send(topics.apply(sent), sent, payloads.apply(sent));
            }
            awaitAcknowledgment();
        }
    }

    /** Buffers a message, whose packet id follows from its number. */
    public void send(String topic, int number, byte[] payload) throws IOException {
        byte[] name = topic.getBytes(UTF_8);
        header(PUBLISH_QOS_1, 4 + name.length + payload.length);
        out.writeShort(name.length);
        out.write(name);
        out.writeShort(number % 65_535 + 1);
        out.write(payload);
    }

    public void flush() throws IOException {
        out.flush();
    }

    public void awaitAcknowledgment() throws IOException {
        expect(PUBACK);
    }

    /** Takes and acknowledges this many messages. */
    void receive(long count) throws IOException {
        for (long received = 0; received < count; received++) {
            receiveOne();
        }
        out.flush();
    }

    /** Takes one of {@link Load#message}'s and gives its number. The acknowledgment stays buffered. */
    public int receiveNumber() throws IOException {
        int number = 0;
        for (int at = receiveOne() + "{\"n\":".length(); in.get(at) != ','; at++) {
            number = number * 10 + in.get(at) - '0';
        }
        return number;
    }

    /** Gives where its payload starts. */
    private int receiveOne() throws IOException {
        expect(PUBLISH_QOS_1);
        int packetId = bodyStart + 2 + in.getShort(bodyStart);
        header(PUBACK, 2);
        out.writeShort(in.getShort(packetId));
        return packetId + 2;
    }

    private void header(int first, int length) throws IOException {
        out.write(first);
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    /** Sends what is buffered only when there is nothing more to read, so both directions go in bulk. */
    private void expect(int wanted) throws IOException {
        while (!takePacket()) {
            out.flush();
            in.compact();
            int read = socket.getInputStream().read(in.array(), in.position(), in.remaining());
            if (read <= 0) {
                throw new EOFException("The broker closed the connection");
            }
            in.position(in.position() + read).flip();
        }
        if (type != wanted) {
            throw new IOException("Expected packet " + wanted + " but got " + type);
        }
    }

    private boolean takePacket() {
        int length = 0;
        for (int at = in.position() + 1, shift = 0; at < in.limit(); at++, shift += 7) {
            length |= (in.get(at) & 0x7F) << shift;
            if (in.get(at) >= 0) {
                if (at + 1 + length > in.limit()) {
                    return false;
                }
                type = in.get() & 0xFF;
                bodyStart = at + 1;
                in.position(bodyStart + length);
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
