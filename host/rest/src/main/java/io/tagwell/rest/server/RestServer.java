package io.tagwell.rest.server;

import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.ListenerState;
import jakarta.servlet.MultipartConfigElement;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.glassfish.jersey.servlet.ServletContainer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server. It starts on a thread of its own, beside the engine, and listens once it has a hub. */
public final class RestServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RestServer.class);
    private static final int MAX_THREADS = 200;
    private static final int MIN_THREADS = 4;
    private static final long MAX_FORM_BYTES = 256L << 20;
    private static final long STOP_MILLIS = 1500;

    private final Launch launch;
    private final ListenerState state = new ListenerState();
    private final CompletableFuture<Hub> hub = new CompletableFuture<>();
    private final CompletableFuture<Server> server;

    public RestServer(Launch launch, Deployment deployment) {
        this.launch = launch;
        server = CompletableFuture.supplyAsync(() -> start(deployment), task -> {
            Thread thread = new Thread(task, "http-start");
            // Jersey finds its parts through this, and Jetty's threads inherit it.
            thread.setContextClassLoader(RestServer.class.getClassLoader());
            thread.setDaemon(true);
            thread.start();
        });
    }

    private Server start(Deployment deployment) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, MIN_THREADS);
        threads.setName("http");
        threads.setDaemon(true);
        threads.setStopTimeout(STOP_MILLIS / 3);
        ServletHolder jersey = new ServletHolder(new ServletContainer(Api.of(hub::join, launch, deployment, state)));
        jersey.setInitOrder(0);
        jersey.getRegistration().setMultipartConfig(new MultipartConfigElement("", MAX_FORM_BYTES, MAX_FORM_BYTES, 0));
        ServletContextHandler context = new ServletContextHandler();
        context.setClassLoader(RestServer.class.getClassLoader());
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        context.addServlet(jersey, "/*");
        Server jetty = new Server(threads);
        Handler console = new ConsoleFiles(launch.installation().resolve("console"));
        jetty.setHandler(new GracefulHandler(new Handler.Sequence(console, new UnreadBodies(context))));
        jetty.setErrorHandler(new ProblemPages());
        jetty.setStopTimeout(STOP_MILLIS);
        LifeCycle.start(jetty);
        return jetty;
    }

    /** Opens the port as soon as the server has started, without waiting for that. */
    public void serve(Hub running) {
        hub.complete(running);
        var unused = server.thenAccept(jetty -> {
                    Listener secure = new Listener(jetty, launch, running.events(), state, running.tls(), url -> {});
                    Listener plain =
                            new Listener(jetty, launch, running.events(), state, null, url -> offerSetup(running, url));
                    running.configuration().follow(config -> {
                        // A hub that cannot serve the TLS that was asked for must not look healthy on its plain port.
                        if (secure.follow(config.settings())) {
                            plain.follow(config.settings());
                        }
                    });
                })
                .exceptionally(failure -> {
                    LOG.error("The REST API cannot start", failure);
                    launch.abort("The REST API cannot start: " + failure.getCause());
                    return null;
                });
    }

    private void offerSetup(Hub running, String url) {
        if (launch.demo()) {
            return;
        }
        running.access()
                .sessions()
                .setupLink(url)
                .ifPresent(
                        link -> launch.tell("\nOpen this link to make the first administrator:\n\n    " + link + "\n"));
    }

    /** Requests in progress get a moment to finish. */
    @Override
    public void close() {
        try {
            server.join().stop();
        } catch (Exception e) {
            LOG.debug("The REST API did not stop cleanly", e);
        }
    }
}
