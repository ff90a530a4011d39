package io.tagwell.plugin.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * Finds a server that speaks Kafka, before the client is let near it. The client reports every failure to connect as a
 * timeout, and takes the first four bytes of any answer for a size: it would allocate 350 MB for a TLS alert.
 */
final class Greeting {
    private static final int CORRELATION = 0x54616777;
    private static final int TLS_ALERT = 0x1503;

    /** ApiVersions, version 0, which every broker answers before a sign-in: size, key, version, id and client. */
    private static final byte[] REQUEST = ByteBuffer.allocate(21)
            .putInt(17)
            .putShort((short) 18)
            .putShort((short) 0)
            .putInt(CORRELATION)
            .putShort((short) 7)
            .put("tagwell".getBytes(UTF_8))
            .array();

    private Greeting() {}

    /** @param timeout for all the servers together */
    static Server firstToAnswer(List<Server> servers, @Nullable SSLContext tls, Duration timeout)
            throws SetupException, UnavailableException {
        List<Server> shuffled = new ArrayList<>(servers);
        Collections.shuffle(shuffled);
        int millis = (int) Math.max(1, timeout.toMillis() / servers.size());
        Set<String> faults = new TreeSet<>();
        boolean passing = false;
        for (Server server : shuffled) {
            try {
                greet(server, tls, millis);
                return server;
            } catch (SetupException | UnavailableException e) {
                faults.add(String.valueOf(e.getMessage()));
                passing |= e instanceof UnavailableException;
            }
        }
        if (passing) {
            throw new UnavailableException(String.join("; ", faults));
        }
        throw new SetupException(String.join("; ", faults));
    }

    private static void greet(Server server, @Nullable SSLContext tls, int millis)
            throws SetupException, UnavailableException {
        try (Socket plain = new Socket()) {
            plain.connect(new InetSocketAddress(server.host(), server.port()), millis);
            plain.setSoTimeout(millis);
            converse(server, plain, tls);
        } catch (IOException e) {
            String why = e instanceof UnknownHostException ? "the host is unknown" : e.getMessage();
            throw new UnavailableException(server + " cannot be reached: " + why, e);
        }
    }

    private static void converse(Server server, Socket plain, @Nullable SSLContext tls)
            throws SetupException, UnavailableException {
        try (Socket socket = tls == null ? plain : encrypted(server, plain, tls)) {
            socket.getOutputStream().write(REQUEST);
            DataInputStream reply = new DataInputStream(socket.getInputStream());
            if (reply.readInt() >>> 16 == TLS_ALERT) {
                throw new SetupException(server + " speaks TLS. Set SecurityProtocol to Ssl or SaslSsl.");
            }
            if (reply.readInt() != CORRELATION) {
                throw new SetupException(server + " answers, but not as a Kafka broker. Is the port right?");
            }
        } catch (IOException e) {
            if (e.getCause() instanceof CertificateException) {
                throw new SetupException(
                        "The certificate of " + server + " is not trusted: " + e.getMessage()
                                + ". Give its authority as CaCertificate, and use a name that it has.",
                        e);
            }
            if (e instanceof SSLException
                    && String.valueOf(e.getMessage()).matches(".*fatal alert: .*(certificate|unknown_ca).*")) {
                throw new SetupException(server + " wants a client certificate that it trusts: " + e.getMessage(), e);
            }
            throw new UnavailableException(
                    server + " took the connection but gave no answer ("
                            + Objects.toString(e.getMessage(), "it hung up") + "). "
                            + (tls == null
                                    ? "Does that port need TLS?"
                                    : "Does that port speak TLS, and does it need a client certificate?"),
                    e);
        }
    }

    private static Socket encrypted(Server server, Socket plain, SSLContext tls) throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, server.host(), server.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }
}
