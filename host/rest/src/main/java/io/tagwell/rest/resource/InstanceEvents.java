package io.tagwell.rest.resource;

import io.tagwell.engine.threads.Deadline;
import io.tagwell.rest.http.EventStream;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.ProblemException;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.time.Duration;

/** The {@code instances} events of one stream: a page of a type's instances, whenever it has changed. */
final class InstanceEvents {
    private static final long INTERVAL_NANOS = Duration.ofMillis(250).toNanos();

    /** Finding a page may go over every topic, and one reader must not take a core for that. */
    private static final int REST_PER_WORK = 20;

    private static final Json.Streamed NONE = json -> json.writeRawValue("{\"instances\":[],\"next\":null}");

    interface Source {
        Json.Streamed page() throws IOException;
    }

    private final Source source;
    private Deadline due = Deadline.in(Duration.ZERO);
    private String sent = "";

    /** @throws ProblemException if the page is asked for wrongly, which a stream that has begun could not say */
    InstanceEvents(Source source) throws IOException {
        this.source = source;
        page();
    }

    void sendIfDue(EventStream stream) throws IOException {
        if (due.passed()) {
            long start = System.nanoTime();
            Json.Streamed page = page();
            long work = System.nanoTime() - start;
            sent = stream.sendIfChanged("instances", page, sent);
            due = Deadline.in(Duration.ofNanos(Math.max(INTERVAL_NANOS, REST_PER_WORK * work)));
        }
    }

    /** The world and the type may come and go while the stream lasts. */
    private Json.Streamed page() throws IOException {
        try {
            return source.page();
        } catch (ProblemException e) {
            if (e.status() != Response.Status.NOT_FOUND.getStatusCode()) {
                throw e;
            }
            return NONE;
        }
    }
}
