package io.tagwell.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HexFormat;
import java.util.stream.Stream;

/** A client that speaks in hexadecimal. */
final class Wire implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;

    Wire(int port) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port));
    }

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
    }

    /** A packet of this first byte and body, as bytes. */
    static byte[] packet(int first, String body) {
        return packet(first, HexFormat.of().parseHex(body.replace(" ", "")));
    }

    static byte[] packet(int first, byte[] body) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(first);
        int left = body.length;
        for (; left > 127; left >>= 7) {
            out.write((left & 127) | 128);
        }
        out.write(left);
        out.writeBytes(body);
        return out.toByteArray();
    }

    /** With a clean start and no client ID. */
    static byte[] connect(int level) {
        return packet(0x10, "0004 4d515454 0" + level + " 02 0000" + (level == 5 ? "00" : "") + "0000");
    }

    Wire connected(int level) throws IOException {
        assertThat(send(connect(level)).next()).matches("20 0000.*");
        return this;
    }

    Wire send(byte[]... packets) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(packets).forEach(all::writeBytes);
        socket.getOutputStream().write(all.toByteArray());
        return this;
    }

    /** The next packet's first byte and body, or "closed". */
    String next() throws IOException {
        int first = in.read();
        if (first < 0) {
            return "closed";
        }
        int length = 0;
        for (int shift = 0, digit = 128; digit > 127; shift += 7) {
            digit = in.readUnsignedByte();
            length |= (digit & 127) << shift;
        }
        return HexFormat.of().toHexDigits((byte) first) + " " + HexFormat.of().formatHex(in.readNBytes(length));
    }

    /** Says no more, and reads until the broker closes. */
    void finish() throws IOException {
        socket.shutdownOutput();
        in.readAllBytes();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
