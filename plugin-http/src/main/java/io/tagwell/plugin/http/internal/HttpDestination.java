package io.tagwell.plugin.http.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.Reply;
import io.tagwell.http.Transport;
import io.tagwell.http.Url;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends each batch in requests of its own, one after another, and confirms it when the last is answered. */
final class HttpDestination implements Destination {
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
    /** Each request has its own limit, and a batch may take a thousand of them. */
    private static final Duration BATCH_TIMEOUT = Duration.ofHours(1);

    private final Settings settings;
    private final DestinationContext context;
    private final Memory memory;
    private final Map<String, Route> routes = new HashMap<>();
    private final Transport transport;
    private final Credentials credentials;
    private final CountDownLatch closed = new CountDownLatch(1);

    HttpDestination(DestinationSetup setup, DestinationContext context, Memory memory) throws SetupException {
        this.settings = setup.settings();
        this.context = context;
        this.memory = memory;
        setup.subscriptions()
                .forEach(subscription -> routes.put(subscription.name(), new Route(settings, subscription)));
        transport = new Transport(
                context.tls(BrokerSettings.tls(settings, settings.get(Keys.IGNORE_SSL_ERRORS))),
                settings.get(Keys.REQUEST_TIMEOUT));
        credentials = new Credentials(settings, transport);
    }

    void knock() throws UnavailableException {
        transport.knock(Url.parse(settings.get(Keys.BASE_URL)));
    }

    /** Asks with HEAD, which changes nothing. The base itself need not be a page, so only a refusal or a fault counts. */
    void check() throws UnavailableException, SetupException {
        Url base = Url.parse(settings.get(Keys.BASE_URL));
        Reply reply = authorized("HEAD", base, settings.get(Keys.HEADERS), null);
        if (reply.isPassing()) {
            throw new UnavailableException(reply.describe(base));
        }
        if (reply.status() == 401 || reply.status() == 403) {
            throw new SetupException(reply.describe(base));
        }
    }

    @Override
    public DeliveryOptions options() {
        return DeliveryOptions.DEFAULT.withWriteTimeout(BATCH_TIMEOUT).withHeartbeats();
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) throws Exception {
        Route route = requireNonNull(routes.get(batch.subscription().name()));
        List<Rejection> rejections = new ArrayList<>();
        for (Route.Parcel parcel : route.pack(batch, context, rejections)) {
            List<Route.Part> parts = parcel.parts().stream()
                    .filter(part -> !memory.hasLanded(batch.lane(), part.position()))
                    .toList();
            if (!parts.isEmpty()) {
                deliver(route, batch.lane(), parcel.url(), parts, rejections);
            }
        }
        memory.answered(batch.lane(), batch.lastPosition());
        return CompletableFuture.completedFuture(WriteResult.acceptedExcept(rejections));
    }

    /** Where the server blames the body, halves are sent until the rows at fault stand alone. */
    private void deliver(Route route, Lane lane, Url url, List<Route.Part> parts, List<Rejection> rejections)
            throws Exception {
        Reply reply = persist(route, url, route.body(parts));
        if (reply.isSuccess()) {
            parts.forEach(part -> memory.landed(lane, part.position()));
        } else if (!reply.blamesBody()) {
            throw new SetupException(reply.describe(url));
        } else if (parts.size() == 1) {
            rejections.add(new Rejection(parts.get(0).index(), reply.describe(url)));
        } else {
            deliver(route, lane, url, parts.subList(0, parts.size() / 2), rejections);
            deliver(route, lane, url, parts.subList(parts.size() / 2, parts.size()), rejections);
        }
    }

    /** Tries until the answer is a lasting one. Giving up only shows the fault: the host then tries for ever. */
    private Reply persist(Route route, Url url, byte[] body)
            throws UnavailableException, SetupException, InterruptedException {
        Duration backoff = Duration.ZERO;
        for (int attempt = 1; ; attempt++) {
            Duration asked = memory.quietLeft();
            if (asked.compareTo(LONGEST_BACKOFF) > 0) {
                throw new UnavailableException(url + " has asked, with Retry-After, to be left alone for a while");
            }
            if (closed.await(Math.max(asked.toNanos(), backoff.toNanos()), TimeUnit.NANOSECONDS)) {
                throw new UnavailableException("The destination is closed");
            }
            try {
                Reply reply = authorized(route.method(), url, route.headers(), body);
                if (!reply.isPassing()) {
                    return reply;
                }
                memory.keepQuietFor(reply.requestedWait());
                throw new UnavailableException(reply.describe(url));
            } catch (UnavailableException failure) {
                if (attempt >= settings.get(Keys.MAX_ATTEMPTS)) {
                    throw failure;
                }
            }
            backoff = attempt == 1
                    ? settings.get(Keys.INITIAL_BACKOFF)
                    : Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
        }
    }

    /** A token may have been withdrawn before its time, so a 401 gets one more try with a new one. */
    private Reply authorized(String method, Url url, Map<String, String> headers, byte @Nullable [] body)
            throws UnavailableException, SetupException {
        Reply reply = transport.send(method, url, withCredentials(headers), body);
        return reply.status() == 401 && credentials.discardToken()
                ? transport.send(method, url, withCredentials(headers), body)
                : reply;
    }

    private Map<String, String> withCredentials(Map<String, String> headers)
            throws UnavailableException, SetupException {
        Map<String, String> all = new HashMap<>(headers);
        credentials.header().ifPresent(value -> all.put("Authorization", value));
        return all;
    }

    @Override
    public void close() {
        closed.countDown();
        transport.close();
    }
}
