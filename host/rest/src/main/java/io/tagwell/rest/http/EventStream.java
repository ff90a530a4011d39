package io.tagwell.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.engine.threads.Deadline;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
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

    private static final Duration RECHECK = Duration.ofSeconds(1);

    /** What a stream says. */
    public interface Producer {
        /** Sends what is due. True if more may be due at once. */
        boolean produce(EventStream stream, Caller caller) throws IOException;
    }

    private final OutputStream out;
    private final Connector listener;
    private final Supplier<Optional<Caller>> callerNow;
    private Deadline keepAlive = Deadline.in(Duration.ZERO);
    private boolean unflushed;

    /** @param callerNow the caller with the rights of the moment, or nothing once its credential is not valid */
    public EventStream(HttpServletRequest servlet, Supplier<Optional<Caller>> callerNow) throws IOException {
        ServletContextRequest request = ServletContextRequest.getServletContextRequest(servlet);
        HttpServletResponse response = request.getHttpServletResponse();
        response.setContentType(MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        // Tells nginx not to hold events back.
        response.setHeader("X-Accel-Buffering", "no");
        out = response.getOutputStream();
        listener = request.getConnectionMetaData().getConnector();
        this.callerNow = callerNow;
    }

    /** Returns once the caller is no longer valid or the listener closes, and throws once the reader has gone. */
    public void run(Producer producer) throws IOException {
        Optional<Caller> caller = callerNow.get();
        Deadline recheck = Deadline.in(RECHECK);
        while (caller.isPresent() && !listener.isShutdown()) {
            boolean more = producer.produce(this, caller.get());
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
            if (recheck.passed()) {
                caller = callerNow.get();
                recheck = Deadline.in(RECHECK);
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

    private void write(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        unflushed = true;
    }
}
