package io.tagwell.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.engine.threads.Deadline;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.server.Connector;

/**
 * One reply of server-sent events, written by its request's own thread. A reader that stalls holds up that thread
 * alone, until the connection's idle timeout ends it.
 */
public final class EventStream {
    public static final String MEDIA_TYPE = "text/event-stream";

    private static final Duration TICK = Duration.ofMillis(50);

    /** Short, since only a write finds out that the reader has gone. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(2);

    /** What a stream says. */
    public interface Producer {
        /** Sends what is due. True if more may be due at once. */
        boolean produce(EventStream stream, Caller caller) throws IOException;
    }

    private final OutputStream out;
    private final Connector listener;
    private final Caller caller;
    private Deadline keepAlive = Deadline.in(Duration.ZERO);
    private boolean unflushed;

    public EventStream(HttpServletRequest servlet, Caller caller) throws IOException {
        ServletContextRequest request = ServletContextRequest.getServletContextRequest(servlet);
        HttpServletResponse response = request.getHttpServletResponse();
        response.setContentType(MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        // Tells nginx not to hold events back.
        response.setHeader("X-Accel-Buffering", "no");
        out = response.getOutputStream();
        listener = request.getConnectionMetaData().getConnector();
        this.caller = caller;
    }

    /** Returns once the caller is no longer valid or the listener closes, and throws once the reader has gone. */
    public void run(Producer producer) throws IOException {
        while (caller.isValid() && !listener.isShutdown()) {
            boolean more = producer.produce(this, caller);
            if (!unflushed && keepAlive.passed()) {
                write(":\n\n");
            }
            if (unflushed) {
                out.flush();
                unflushed = false;
                keepAlive = Deadline.in(KEEP_ALIVE);
            }
            if (!more) {
                LockSupport.parkNanos(TICK.toNanos());
            }
        }
    }

    /** JSON escapes every line break, so the data is one line. */
    public void send(String event, Json.Streamed data) throws IOException {
        write("event: " + event + "\ndata: ");
        JsonGenerator json = Json.MAPPER.createGenerator(out).disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
        data.write(json);
        json.close();
        write("\n\n");
    }

    /**
     * Sends an event unless its data is the same as before.
     *
     * @param last what this gave the last time, or empty text
     */
    public String sendIfChanged(String event, Json.Streamed data, String last) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            data.write(json);
        }
        String now = text.toString();
        if (!now.equals(last)) {
            write("event: " + event + "\ndata: " + now + "\n\n");
        }
        return now;
    }

    private void write(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        unflushed = true;
    }
}
