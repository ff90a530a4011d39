package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.util.JSONObjectUtils;
import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.Reply;
import io.tagwell.http.Transport;
import io.tagwell.http.Url;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.text.ParseException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;

/** The three calls of the ingest host. Any failure of one leaves its channel in doubt. Thread-safe. */
final class StreamingApi implements AutoCloseable {
    private static final String DATA = "/v2/streaming/data/";
    private static final int THROTTLED_ATTEMPTS = 6;
    private static final Duration FIRST_THROTTLED_WAIT = Duration.ofMillis(100);
    private static final Duration LONGEST_THROTTLED_WAIT = Duration.ofSeconds(30);
    private static final Map<String, String> JSON = Map.of("Content-Type", "application/json");
    private static final Map<String, String> ROWS =
            Map.of("Content-Type", "application/x-ndjson", "Content-Encoding", "gzip");

    record Opened(String continuation, ChannelStatus status) {}

    private final Transport transport;
    private final SignIn signIn;
    private final CountDownLatch closed = new CountDownLatch(1);

    StreamingApi(Settings settings, PluginContext context) throws SetupException {
        transport = new Transport(context.tls(BrokerSettings.tls(settings, false)), settings.get(Keys.REQUEST_TIMEOUT));
        signIn = new SignIn(settings, context, transport);
    }

    /** Opening discards what the channel has not committed, and shuts out whoever had it before. */
    Opened open(ChannelId channel) throws SetupException, UnavailableException {
        Map<String, Object> answer = call("PUT", "/v2/streaming/" + channel.path(), JSON, "{}".getBytes(UTF_8));
        if (!(answer.get("channel_status") instanceof Map<?, ?> status)) {
            throw new UnavailableException("Snowflake opened " + channel + " without telling its offset");
        }
        return new Opened(continuationOf(answer), ChannelStatus.of(status));
    }

    /** Returns the next continuation token. The rows are then received, but not yet committed. */
    String append(ChannelId channel, String continuation, String offset, List<byte[]> rows)
            throws SetupException, UnavailableException, IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(body)) {
            for (byte[] row : rows) {
                out.write(row);
                out.write('\n');
            }
        }
        String query =
                "?continuationToken=" + URLEncoder.encode(continuation, UTF_8).replace("+", "%20")
                        + "&startOffsetToken=" + offset + "&endOffsetToken=" + offset;
        return continuationOf(call("POST", DATA + channel.path() + "/rows" + query, ROWS, body.toByteArray()));
    }

    /** By name. A channel that Snowflake does not know is left out. */
    Map<String, ChannelStatus> statuses(Pipe pipe, List<String> names) throws SetupException, UnavailableException {
        byte[] request =
                JSONObjectUtils.toJSONString(Map.of("channel_names", names)).getBytes(UTF_8);
        Map<String, ChannelStatus> statuses = new HashMap<>();
        if (call("POST", "/v2/streaming/" + pipe.path() + ":bulk-channel-status", JSON, request)
                        .get("channel_statuses")
                instanceof Map<?, ?> all) {
            all.forEach((name, status) -> {
                if (status instanceof Map<?, ?> json) {
                    statuses.put(name.toString(), ChannelStatus.of(json));
                }
            });
        }
        return statuses;
    }

    private static String continuationOf(Map<String, Object> answer) throws UnavailableException {
        if (answer.get("next_continuation_token") instanceof String token) {
            return token;
        }
        throw new UnavailableException("Snowflake answered without a continuation token");
    }

    /** A request is repeated only where Snowflake has said that it did nothing: a refused token, or throttling. */
    private Map<String, Object> call(String method, String path, Map<String, String> headers, byte[] body)
            throws SetupException, UnavailableException {
        boolean renewed = false;
        Duration wait = FIRST_THROTTLED_WAIT;
        for (int attempt = 1; ; attempt++) {
            SignIn.Access access = signIn.access();
            Url url = access.ingest().with(path);
            Map<String, String> signed = new HashMap<>(headers);
            signed.put("Authorization", "Bearer " + access.token());
            Reply reply = transport.send(method, url, signed, body);
            if ((reply.status() == 401 || reply.status() == 403) && !renewed) {
                signIn.discard(access);
                renewed = true;
            } else if (reply.status() == 429
                    && attempt < THROTTLED_ATTEMPTS
                    && reply.requestedWait().compareTo(LONGEST_THROTTLED_WAIT) <= 0) {
                Duration jitter = Duration.ofNanos(ThreadLocalRandom.current().nextLong(wait.toNanos() / 2));
                pause(Collections.max(List.of(wait, reply.requestedWait())).plus(jitter));
                wait = wait.multipliedBy(3);
            } else {
                return answerOf(reply, url);
            }
        }
    }

    private static Map<String, Object> answerOf(Reply reply, Url url) throws SetupException, UnavailableException {
        Map<String, Object> json;
        try {
            json = JSONObjectUtils.parse(reply.body());
        } catch (ParseException notJson) {
            json = Map.of();
        }
        if (reply.isSuccess()) {
            // Were such an append taken for received, the next one's commit would vouch for its rows.
            if (json.get("status_code") instanceof Number status && status.intValue() != 0) {
                throw new UnavailableException(reply.describe(url));
            }
            return json;
        }
        // The reference says code, and other clients have met error_code.
        String code = Objects.toString(json.containsKey("code") ? json.get("code") : json.get("error_code"), "");
        boolean channelDropped = reply.status() == 404 && url.uri().getRawPath().startsWith(DATA);
        boolean reopen = reply.isPassing()
                || reply.status() == 409
                // The pipe has failed over, perhaps to another ingest host.
                || reply.status() == 410
                || code.startsWith("STALE_")
                || code.startsWith("ERR_CHANNEL_");
        if (channelDropped || (reopen && !ChannelStatus.needsOperator(code))) {
            throw new UnavailableException(reply.describe(url));
        }
        throw new SetupException(reply.describe(url));
    }

    /** Waits, unless the destination is closed meanwhile. */
    void pause(Duration wait) throws UnavailableException {
        try {
            if (!closed.await(wait.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new UnavailableException("The destination is closed");
    }

    @Override
    public void close() {
        closed.countDown();
        transport.close();
    }
}
