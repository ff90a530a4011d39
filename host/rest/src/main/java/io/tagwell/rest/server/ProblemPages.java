package io.tagwell.rest.server;

import io.tagwell.rest.http.ProblemMapper;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Problem documents for what Jetty itself refuses, such as a malformed request. */
final class ProblemPages implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        String detail = status < 500 ? (String) request.getAttribute(ErrorHandler.ERROR_MESSAGE) : null;
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, ProblemMapper.MEDIA_TYPE);
        Content.Sink.write(
                response, true, ProblemMapper.document(status, detail).toString(), callback);
        return true;
    }
}
