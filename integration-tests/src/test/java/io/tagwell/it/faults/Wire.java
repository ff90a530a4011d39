package io.tagwell.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;

/** The packets of one MQTT 3.1.1 connection. A library would hide just what the campaign must see: which packet came when. */
final class Wire implements Closeable {
    static final int PUBLISH = 3;
    static final int PUBACK = 4;
    static final int PUBREC = 5;
    static final int PUBREL = 6;
    static final int PUBCOMP = 7;
    static final int SUBACK = 9;

    record Packet(int type, int qos, ByteBuffer body) {
        /** The next two bytes, such as a packet id. */
        int number() {
            return Short.toUnsignedInt(body.getShort());
        }

        byte[] bytes(int count) {
            byte[] bytes = new byte[count];
            body.get(bytes);
            return bytes;
        }
    }

    private final Socket socket;
    private final DataInputStream in;

    Wire(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Gives whether the broker had a session for it. */
    boolean connect(String clientId, boolean clean) throws IOException {
        send(0x10, text("MQTT"), new byte[] {4, (byte) (clean ? 2 : 0), 0, 0}, text(clientId));
        Packet answer = read();
        if (answer.type() != 2 || answer.body().get(1) != 0) {
            throw new IOException("The broker refused " + clientId);
        }
        return answer.body().get(0) == 1;
    }

    void subscribe(String filter) throws IOException {
        send(0x82, number(1), text(filter), new byte[] {2});
    }

    void publish(String topic, byte[] payload, int qos, int id, boolean again) throws IOException {
        send(0x30 | (again ? 8 : 0) | (qos << 1), text(topic), number(id), payload);
    }

    void answer(int type, int id) throws IOException {
        send((type << 4) | (type == PUBREL ? 2 : 0), number(id));
    }

    Packet read() throws IOException {
        int first = in.readUnsignedByte();
        int length = 0;
        for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
            part = in.readUnsignedByte();
            length |= (part & 0x7F) << shift;
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new Packet(first >> 4, (first >> 1) & 3, ByteBuffer.wrap(body));
    }

    private void send(int first, byte[]... parts) throws IOException {
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        packet.write(first);
        int rest = 0;
        for (byte[] part : parts) {
            rest += part.length;
        }
        for (; rest >= 0x80; rest >>>= 7) {
            packet.write(rest | 0x80);
        }
        packet.write(rest);
        for (byte[] part : parts) {
            packet.writeBytes(part);
        }
        packet.writeTo(socket.getOutputStream());
    }

    private static byte[] number(int number) {
        return new byte[] {(byte) (number >> 8), (byte) number};
    }

    private static byte[] text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return ByteBuffer.allocate(2 + bytes.length)
                .put(number(bytes.length))
                .put(bytes)
                .array();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
