package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * RFC 6455 frames as a byte stream. Paho's own reads each frame into memory, whatever its size, and dies of pings and
 * fragments; the JDK's cannot be closed, so its thread would outlive a plugin.
 */
final class WebSocket {
    private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");
    private static final Pattern ACCEPT = Pattern.compile("(?im)^Sec-WebSocket-Accept:\\s*(\\S+)");
    private static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int MAX_FRAME_BYTES = 0xFFFF;
    private static final int MAX_SHORT_FRAME_BYTES = 125;
    private static final int CONTINUATION = 0;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;

    private final SecureRandom random = new SecureRandom();
    private final DataInputStream in;
    private final OutputStream out;
    private final ReentrantLock sending = new ReentrantLock();
    private final AtomicReference<byte @Nullable []> owedPong = new AtomicReference<>();

    /** The server answered, but not as a WebSocket for MQTT: the path, port or protocol is wrong. */
    static final class RefusedException extends IOException {
        private static final long serialVersionUID = 1;

        RefusedException(String message) {
            super(message);
        }
    }

    private WebSocket(Link.Streams bare) {
        in = new DataInputStream(bare.in());
        out = bare.out();
    }

    static Link.Streams upgrade(Link.Streams bare, Endpoint endpoint, String path) throws IOException {
        WebSocket socket = new WebSocket(bare);
        socket.shakeHands(endpoint, path);
        return new Link.Streams(socket.new Input(), socket.new Output());
    }

    private void shakeHands(Endpoint endpoint, String path) throws IOException {
        byte[] nonce = new byte[16];
        random.nextBytes(nonce);
        String key = Base64.getEncoder().encodeToString(nonce);
        String request = String.join(
                "\r\n",
                "GET " + URI.create("ws://host" + path).toASCIIString().substring("ws://host".length()) + " HTTP/1.1",
                "Host: " + endpoint,
                "Upgrade: websocket",
                "Connection: Upgrade",
                "Sec-WebSocket-Key: " + key,
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Protocol: mqtt, mqttv3.1",
                "\r\n");
        out.write(request.getBytes(US_ASCII));
        String reply = readHeaders();
        Matcher status = STATUS.matcher(reply);
        int code = status.lookingAt() ? Integer.parseInt(status.group(1)) : 0;
        if (code >= 500 || code == 429) {
            throw new IOException("it answered the WebSocket upgrade with HTTP " + code);
        }
        if (code != 101 && code != 0) {
            throw new RefusedException("it answered the WebSocket upgrade with HTTP " + code + ": check WebSocketPath");
        }
        Matcher accept = ACCEPT.matcher(reply);
        if (!accept.find() || !accept.group(1).equals(proofOf(key))) {
            throw new RefusedException("it does not speak WebSocket: check Protocol and Port");
        }
    }

    private String readHeaders() throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.length() < MAX_HEADER_BYTES && text.indexOf("\r\n\r\n", text.length() - 4) < 0) {
            text.append((char) in.readUnsignedByte());
        }
        return text.toString();
    }

    private static String proofOf(String key) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1").digest((key + KEY_SUFFIX).getBytes(US_ASCII));
            return Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private void send(int opcode, byte[] bytes, int offset, int length) throws IOException {
        sending.lock();
        try {
            out.write(frame(opcode, bytes, offset, length));
        } finally {
            sending.unlock();
        }
        sendOwedPong();
    }

    /** The reader never waits for a writer, which may itself be waiting for the broker to be read. */
    private void sendOwedPong() throws IOException {
        while (owedPong.get() != null && sending.tryLock()) {
            try {
                byte[] pong = owedPong.getAndSet(null);
                if (pong != null) {
                    out.write(frame(PONG, pong, 0, pong.length));
                }
            } finally {
                sending.unlock();
            }
        }
    }

    private byte[] frame(int opcode, byte[] bytes, int offset, int length) {
        boolean brief = length <= MAX_SHORT_FRAME_BYTES;
        ByteBuffer frame = ByteBuffer.allocate(length + (brief ? 6 : 8)).put((byte) (0x80 | opcode));
        if (brief) {
            frame.put((byte) (0x80 | length));
        } else {
            frame.put((byte) (0x80 | 126)).putShort((short) length);
        }
        byte[] mask = new byte[4];
        random.nextBytes(mask);
        frame.put(mask);
        for (int i = 0; i < length; i++) {
            frame.put((byte) (bytes[offset + i] ^ mask[i & 3]));
        }
        return frame.array();
    }

    private final class Input extends InputStream {
        private final byte[] single = new byte[1];
        private long leftInFrame;

        @Override
        public int read() throws IOException {
            return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (leftInFrame == 0) {
                if (!nextFrame()) {
                    return -1;
                }
            }
            int count = in.read(into, offset, (int) Math.min(length, leftInFrame));
            leftInFrame -= Math.max(count, 0);
            return count;
        }

        private boolean nextFrame() throws IOException {
            int opcode = in.readUnsignedByte() & 0x0F;
            int size = in.readUnsignedByte();
            long length = size == 126 ? in.readUnsignedShort() : size == 127 ? in.readLong() : size;
            if (size > 127 || length < 0 || (opcode >= CLOSE && length > MAX_SHORT_FRAME_BYTES)) {
                throw new ProtocolException("it sent a malformed WebSocket frame");
            }
            switch (opcode) {
                case BINARY, CONTINUATION -> leftInFrame = length;
                case PING -> {
                    owedPong.set(in.readNBytes((int) length));
                    sendOwedPong();
                }
                case PONG, CLOSE -> in.skipNBytes(length);
                default -> throw new ProtocolException("it sent a WebSocket frame that is not binary");
            }
            return opcode != CLOSE;
        }
    }

    private final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int sent = 0; sent < length; sent += MAX_FRAME_BYTES) {
                send(BINARY, bytes, offset + sent, Math.min(MAX_FRAME_BYTES, length - sent));
            }
        }

        @Override
        public void close() throws IOException {
            send(CLOSE, new byte[0], 0, 0);
        }
    }
}
