package io.tagwell.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;

/** A stream of server-sent events on a plain socket, which is read only when the test asks. */
public final class Events implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** One event. */
    public record Event(String name, JsonNode data) {}

    private final Socket socket = new Socket();
    private final BufferedReader lines;
    private final int status;

    /** Returns once the reply has begun. */
    public Events(Hub hub, String path, String token) throws IOException {
        socket.setReceiveBufferSize(8192);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), hub.httpPort()));
        // HTTP/1.0, so that the reply is not chunked.
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.0\r\nAuthorization: Bearer " + token + "\r\n\r\n").getBytes(UTF_8));
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        status = Integer.parseInt(lines.readLine().split(" ", -1)[1]);
    }

    public int status() {
        return status;
    }

    /** Null once the hub has ended the stream. */
    public Event next() throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith("event: ")) {
                return new Event(
                        line.substring("event: ".length()),
                        Json.parse(lines.readLine().substring("data: ".length())));
            }
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("No event came");
            }
        }
        return null;
    }

    /** The data of the next event of this name. */
    public JsonNode next(String name) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (Event event = next(); event != null && Instant.now().isBefore(deadline); event = next()) {
            if (event.name().equals(name)) {
                return event.data();
            }
        }
        throw new AssertionError("No event " + name + " came");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
