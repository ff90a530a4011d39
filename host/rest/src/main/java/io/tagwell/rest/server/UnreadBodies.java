package io.tagwell.rest.server;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Says {@code Connection: close} in a reply that leaves the body unread. Jetty ends that connection in any case, but
 * Jersey has sent the headers by then, and the client would lose its next request.
 */
final class UnreadBodies extends Handler.Wrapper {
    UnreadBodies(Handler next) {
        super(next);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Response watched = new Response.Wrapper(request, response) {
            @Override
            public void write(boolean last, ByteBuffer content, Callback written) {
                if (!isCommitted() && !request.consumeAvailable()) {
                    getHeaders().put(HttpFields.CONNECTION_CLOSE);
                }
                super.write(last, content, written);
            }
        };
        return super.handle(request, watched, callback);
    }
}
