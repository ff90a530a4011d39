package io.tagwell.rest.resource;

import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;

/** Replies that are streamed files. */
final class Downloads {
    /** Jetty's code for dropping the connection. */
    private static final int ABORT = -1;

    private Downloads() {}

    /** After a failure Jersey would end the reply in good order, and half a file would pass for a whole one. */
    static StreamingOutput wholeOrBroken(HttpServletResponse connection, StreamingOutput body) {
        return out -> {
            try {
                body.write(out);
            } catch (IOException | RuntimeException | Error e) {
                if (connection.isCommitted()) {
                    connection.sendError(ABORT);
                }
                throw e;
            }
        };
    }
}
