package io.tagwell.mqtt;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;

/** What Paho takes for its socket. It writes whole packets to the {@link Outbox}, and reads those that it is fed. */
final class PahoSocket extends Socket {
    /** Paho wants an address. Nothing dials it. */
    static final String URI = "tcp://127.0.0.1:1";

    private static final byte[] END = new byte[0];

    private final BlockingQueue<byte[]> fed = new LinkedBlockingQueue<>();
    private final CountDownLatch wroteConnect = new CountDownLatch(1);
    private final Outbox outbox;

    PahoSocket(Outbox outbox) {
        this.outbox = outbox;
    }

    void feed(byte[] packet) {
        fed.add(packet);
    }

    /** Paho writes once all its threads run. If its input ends before that, one of them waits for ever. */
    void awaitFirstPacket(Duration timeout) {
        try {
            wroteConnect.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            awaitFirstPacket(timeout);
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void connect(SocketAddress ignored, int timeout) {}

    @Override
    public synchronized void setSoTimeout(int timeout) {}

    @Override
    public synchronized void close() {
        fed.add(END);
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            private ByteBuffer packet = ByteBuffer.allocate(0);

            @Override
            public int read() throws IOException {
                return hasMore() ? packet.get() & 0xFF : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (!hasMore()) {
                    return -1;
                }
                int count = Math.min(length, packet.remaining());
                packet.get(into, offset, count);
                return count;
            }

            private boolean hasMore() throws IOException {
                try {
                    if (!packet.hasRemaining() && packet.array() != END) {
                        packet = ByteBuffer.wrap(fed.take());
                    }
                    return packet.hasRemaining();
                } catch (InterruptedException e) {
                    throw new IOException("Paho is stopping", e);
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new ByteArrayOutputStream() {
            /** Paho flushes after each packet. */
            @Override
            public synchronized void flush() {
                if (count > 0) {
                    outbox.add(toByteArray());
                    wroteConnect.countDown();
                }
                // One large message must not stay in memory for the life of the connection.
                buf = buf.length > 1 << 16 ? new byte[0] : buf;
                reset();
            }
        };
    }

    SocketFactory factory() {
        return new SocketFactory() {
            @Override
            public Socket createSocket() {
                return PahoSocket.this;
            }

            @Override
            public Socket createSocket(String host, int port) {
                return createSocket();
            }

            @Override
            public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
                return createSocket();
            }

            @Override
            public Socket createSocket(InetAddress host, int port) {
                return createSocket();
            }

            @Override
            public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
                return createSocket();
            }
        };
    }
}
