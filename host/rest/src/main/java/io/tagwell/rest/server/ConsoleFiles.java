package io.tagwell.rest.server;

import java.nio.file.Path;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.ResourceService;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ResourceHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.resource.ResourceFactory;

/** Serves the console from the installation, and leaves every other request to the next handler. */
final class ConsoleFiles extends ResourceHandler {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
            + "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    ConsoleFiles(Path folder) {
        setBaseResource(ResourceFactory.of(this).newResource(folder));
        setDirAllowed(false);
        setWelcomeFiles("index.html");
        setWelcomeMode(ResourceService.WelcomeMode.SERVE);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        String path = request.getHttpURI().getPath();
        boolean asset = path.matches("/assets/[\\w-][\\w.-]*");
        if (!asset && !path.equals("/")) {
            return false;
        }
        HttpFields.Mutable headers = response.getHeaders();
        headers.put("Content-Security-Policy", POLICY);
        headers.put("Referrer-Policy", "no-referrer");
        // An asset's name changes with its content. The page's date does not change with the release.
        headers.put(HttpHeader.CACHE_CONTROL, asset ? "max-age=31536000, immutable" : "no-store");
        return super.handle(request, response, callback);
    }
}
