package io.tagwell.mqtt;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A byte stream to a broker: TCP, perhaps under TLS, perhaps in WebSocket frames. */
final class Link {
    private static final int BUFFER_BYTES = 64 << 10;

    private volatile Socket tcp = new Socket();
    private volatile boolean cut;
    private volatile BooleanSupplier stillSending = () -> false;

    /** The two directions of an open link. Closing the output ends only that direction. */
    record Streams(InputStream in, OutputStream out) {}

    /** Connects and shakes hands. {@link #cut} from another thread ends the attempt. */
    Streams open(Endpoint endpoint, long deadlineNanos) throws IOException {
        dial(endpoint, deadlineNanos);
        tcp.setTcpNoDelay(true);
        tcp.setKeepAlive(true);
        tcp.setSoTimeout(millisUntil(deadlineNanos));
        SSLContext tls = endpoint.tls();
        Socket socket = tls == null ? tcp : encrypt(endpoint, tls);
        Streams bare = new Streams(
                new BufferedInputStream(new PatientInput(socket.getInputStream()), BUFFER_BYTES),
                new HalfClosingOutput(socket));
        String path = endpoint.webSocketPath();
        return path == null ? bare : WebSocket.upgrade(bare, endpoint, path);
    }

    private void dial(Endpoint endpoint, long deadlineNanos) throws IOException {
        InetAddress[] addresses = InetAddress.getAllByName(endpoint.host());
        for (int i = 0; ; i++) {
            if (cut) {
                throw new IOException("the attempt was given up");
            }
            int left = addresses.length - i;
            try {
                tcp.connect(
                        new InetSocketAddress(addresses[i], endpoint.port()),
                        Math.max(1, millisUntil(deadlineNanos) / left));
                return;
            } catch (IOException e) {
                if (left == 1) {
                    throw e;
                }
                tcp.close();
                tcp = new Socket();
            }
        }
    }

    private Socket encrypt(Endpoint endpoint, SSLContext tls) throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(tcp, endpoint.host(), endpoint.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        if (endpoint.tlsProtocol() != null) {
            parameters.setProtocols(new String[] {endpoint.tlsProtocol()});
        }
        socket.setSSLParameters(parameters);
        try {
            socket.startHandshake();
        } catch (SocketTimeoutException e) {
            throw new IOException("the TLS handshake did not finish within ConnectTimeout", e);
        }
        return socket;
    }

    static int millisUntil(long deadlineNanos) {
        return (int) Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime()));
    }

    /**
     * From now on a read fails after this much silence, 0 being never. Time between reads does not count, so a reader
     * that is held up does not lose the link.
     *
     * @param excuse whether a long upload is moving, behind which no ping can have reached the broker
     */
    void failAfterSilence(int millis, BooleanSupplier excuse) throws IOException {
        stillSending = excuse;
        tcp.setSoTimeout(millis);
    }

    /** Makes the socket's close a reset, by a kill too. Otherwise the system goes on sending what it holds, for minutes. */
    void discardUnsentOnClose() {
        try {
            tcp.setSoLinger(true, 0);
        } catch (IOException alreadyClosed) {
            // It takes nothing more.
        }
    }

    /** Closes at once. It goes under TLS, whose own close would wait for a blocked writer. */
    void cut() {
        cut = true;
        try {
            tcp.close();
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    private final class PatientInput extends FilterInputStream {
        PatientInput(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (true) {
                try {
                    return in.read(into, offset, length);
                } catch (SocketTimeoutException silence) {
                    if (!stillSending.getAsBoolean()) {
                        throw silence;
                    }
                }
            }
        }
    }

    private static final class HalfClosingOutput extends OutputStream {
        private final Socket socket;
        private final OutputStream out;

        HalfClosingOutput(Socket socket) throws IOException {
            this.socket = socket;
            this.out = socket.getOutputStream();
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            socket.shutdownOutput();
        }
    }
}
