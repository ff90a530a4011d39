package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Snowpipe Streaming as its documentation describes it, and no more forgiving: it verifies the JWT, enforces continuation
 * tokens, commits late, and discards uncommitted rows on reopening. Its default pipe exists once a channel has
 * been opened. It shares no code with the plugin.
 */
public final class StandIn implements AutoCloseable {
    public static final KeyPair KEYS = newKeys();

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PIPE = "databases/PLANT/schemas/RAW/pipes/ROWS-STREAMING";
    private static final Pattern CHANNEL =
            Pattern.compile("/v2/streaming/(data/)?" + PIPE + "/channels/([^/]+)(/rows)?");

    /** What goes wrong with a request: before it has had its effect, or after. */
    enum Fault {
        NONE,
        UNAVAILABLE,
        THROTTLED,
        TOKEN_EXPIRED,
        ANSWER_LOST,
        COMMITTED_AND_ANSWER_LOST,
        INVALIDATED,
        FAILED_OVER,
        REFUSED_WITH_200
    }

    private record Appended(String offset, List<JsonNode> rows) {}

    private static final class State {
        final Deque<Appended> uncommitted = new ArrayDeque<>();
        String continuation = "";
        String committed;
        boolean invalid;
        long errors;
    }

    private static final class Refusal extends Exception {
        final int status;

        Refusal(int status, String code) {
            super(code);
            this.status = status;
        }
    }

    final AtomicInteger requests = new AtomicInteger();
    volatile IntFunction<Fault> faults = request -> Fault.NONE;
    /** Answers as the tutorial has it, and not the reference. */
    volatile boolean tutorial;

    volatile boolean committing = true;
    volatile int publicPort;

    private final Map<String, State> channels = new TreeMap<>();
    private final List<JsonNode> table = new ArrayList<>();
    private final Set<String> tokens = new HashSet<>();
    private final HttpServer server;

    public StandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.start();
        publicPort = port();
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\\n" + Base64.getEncoder().encodeToString(der) + "\\n-----END " + label
                + "-----";
    }

    /** The keys of a destination that writes here, each followed by a comma. */
    public String connection() {
        return """
                "AccountIdentifier": "myorg.plant_1", "User": "hub", "PrivateKey": "%s", "Url": "http://127.0.0.1:%d",
                "Database": "PLANT", "Schema": "RAW", "Pipe": "ROWS-STREAMING",
                """.formatted(pem("PRIVATE KEY", KEYS.getPrivate().getEncoded()), publicPort);
    }

    int port() {
        return server.getAddress().getPort();
    }

    public synchronized List<JsonNode> rows() {
        return List.copyOf(table);
    }

    synchronized Set<String> channelNames() {
        return Set.copyOf(channels.keySet());
    }

    synchronized void drop(String channel) {
        channels.remove(channel);
    }

    synchronized void leaveOffset(String channel, String offset) {
        channels.computeIfAbsent(channel, unused -> new State()).committed = offset;
    }

    private synchronized void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            Fault fault = faults.apply(requests.incrementAndGet());
            int status = 200;
            Object answer;
            try {
                before(fault);
                answer = route(exchange, body, fault);
            } catch (Refusal refusal) {
                status = refusal.status;
                answer = Map.of(
                        tutorial ? "error_code" : "code", refusal.getMessage(), "message", "Refused by the stand-in");
            }
            if (fault == Fault.COMMITTED_AND_ANSWER_LOST) {
                channels.values().forEach(channel -> commit(channel, Integer.MAX_VALUE));
            }
            if (fault != Fault.ANSWER_LOST && fault != Fault.COMMITTED_AND_ANSWER_LOST) {
                byte[] bytes = answer instanceof String text ? text.getBytes(UTF_8) : JSON.writeValueAsBytes(answer);
                exchange.getResponseHeaders().add("Connection", "close");
                exchange.sendResponseHeaders(status, bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        }
    }

    private void before(Fault fault) throws Refusal {
        switch (fault) {
            case UNAVAILABLE -> throw new Refusal(503, "UNAVAILABLE");
            case THROTTLED -> throw new Refusal(429, "THROTTLED");
            case TOKEN_EXPIRED -> tokens.clear();
            case INVALIDATED -> channels.values().forEach(channel -> channel.invalid = true);
            default -> {}
        }
    }

    private Object route(HttpExchange exchange, byte[] body, Fault fault) throws Refusal, IOException {
        String call =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        String bearer = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "")
                .replaceFirst("^Bearer ", "");
        String host = "127.0.0.1:" + publicPort;
        if (call.equals("GET /v2/streaming/hostname")) {
            verifyJwt(bearer);
            return tutorial ? host + "\n" : Map.of("hostname", host);
        }
        if (call.equals("POST /oauth/token")) {
            verifyJwt(bearer);
            require(
                    form(new String(body, UTF_8))
                            .equals(Map.of("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer", "scope", host)),
                    400,
                    "BAD_GRANT");
            String claims =
                    "{\"exp\":" + (Instant.now().getEpochSecond() + 3600) + ",\"jti\":\"" + UUID.randomUUID() + "\"}";
            String token = base64("{\"alg\":\"ES256\"}") + "." + base64(claims) + "." + base64("signature");
            tokens.add(token);
            return tutorial ? token : Map.of("token", token);
        }
        require(tokens.contains(bearer), 401, "TOKEN_EXPIRED");
        require(fault != Fault.FAILED_OVER, 410, "GONE");
        if (call.equals("POST /v2/streaming/" + PIPE + ":bulk-channel-status")) {
            require(!channels.isEmpty(), 404, "ERR_PIPE_DOES_NOT_EXIST_OR_NOT_AUTHORIZED");
            return statuses(JSON.readTree(body).get("channel_names"));
        }
        Matcher path = CHANNEL.matcher(exchange.getRequestURI().getRawPath());
        require(path.matches(), 404, "ERR_PIPE_DOES_NOT_EXIST_OR_NOT_AUTHORIZED");
        String name = path.group(2).toUpperCase(Locale.ROOT);
        boolean appending = path.group(1) != null && path.group(3) != null;
        require(exchange.getRequestMethod().equals(appending ? "POST" : "PUT"), 405, "WRONG_METHOD");
        if (appending && fault == Fault.REFUSED_WITH_200) {
            return Map.of("status_code", 4, "next_continuation_token", channels.get(name).continuation);
        }
        return appending
                ? append(channels.get(name), exchange, body)
                : open(channels.computeIfAbsent(name, unused -> new State()));
    }

    private static void verifyJwt(String jwt) throws Refusal, IOException {
        String[] parts = jwt.split("\\.");
        JsonNode claims = JSON.readTree(Base64.getUrlDecoder().decode(parts[1]));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(KEYS.getPublic());
            signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            String fingerprint = Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256")
                            .digest(KEYS.getPublic().getEncoded()));
            long now = Instant.now().getEpochSecond();
            require(
                    signature.verify(Base64.getUrlDecoder().decode(parts[2]))
                            && JSON.readTree(Base64.getUrlDecoder().decode(parts[0]))
                                    .path("alg")
                                    .asText()
                                    .equals("RS256")
                            && claims.path("sub").asText().equals("MYORG-PLANT_1.HUB")
                            && claims.path("iss").asText().equals("MYORG-PLANT_1.HUB.SHA256:" + fingerprint)
                            && claims.path("iat").asLong() <= now
                            && claims.path("exp").asLong() > now
                            && claims.path("exp").asLong() - claims.path("iat").asLong() <= 3600,
                    401,
                    "JWT token is invalid");
        } catch (GeneralSecurityException e) {
            throw new Refusal(401, "JWT token is invalid");
        }
    }

    private Object open(State channel) {
        channel.uncommitted.clear();
        channel.invalid = false;
        return Map.of(
                "next_continuation_token",
                nextContinuation(channel),
                "channel_status",
                status(channel, "rows_error_count"));
    }

    private Object append(State channel, HttpExchange exchange, byte[] body) throws Refusal, IOException {
        Map<String, String> query = form(exchange.getRequestURI().getRawQuery());
        require(channel != null, 404, "NOT_FOUND");
        require(!channel.invalid, 409, "ERR_CHANNEL_MUST_BE_REOPENED");
        require(channel.continuation.equals(query.get("continuationToken")), 400, "STALE_CONTINUATION_TOKEN_SEQUENCER");
        require(
                "application/x-ndjson".equals(exchange.getRequestHeaders().getFirst("Content-Type")),
                415,
                "WRONG_TYPE");
        boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        byte[] lines = gzip ? new GZIPInputStream(new ByteArrayInputStream(body)).readAllBytes() : body;
        require(lines.length <= 4_000_000, 413, "TOO_LARGE");
        require(lines[lines.length - 1] == '\n' && query.containsKey("startOffsetToken"), 400, "MALFORMED");
        List<JsonNode> rows = new ArrayList<>();
        for (String line : new String(lines, UTF_8).split("\n")) {
            rows.add(JSON.readTree(line));
        }
        channel.uncommitted.add(new Appended(query.get("endOffsetToken"), rows));
        return Map.of("next_continuation_token", nextContinuation(channel));
    }

    /** It answers first and commits a part afterwards, so a commit is never seen at the first asking. */
    private Object statuses(JsonNode names) {
        Map<String, Object> statuses = new HashMap<>();
        for (JsonNode name : names) {
            State channel = channels.get(name.asText());
            if (channel != null) {
                statuses.put(name.asText(), status(channel, "rows_errors"));
                commit(channel, committing ? Math.max(1, channel.uncommitted.size() - 1) : 0);
            }
        }
        return Map.of("channel_statuses", statuses);
    }

    private void commit(State channel, int appends) {
        for (int done = 0; done < appends && !channel.invalid && !channel.uncommitted.isEmpty(); done++) {
            Appended append = channel.uncommitted.remove();
            channel.committed = append.offset();
            for (JsonNode row : append.rows()) {
                if (row.path("n").isTextual()) {
                    channel.errors++;
                } else {
                    table.add(row);
                }
            }
        }
    }

    private Map<String, Object> status(State channel, String errorsKey) {
        Map<String, Object> status = new HashMap<>();
        status.put(
                "channel_status_code",
                channel.invalid ? "ERR_CHANNEL_MUST_BE_REOPENED" : tutorial ? "ACTIVE" : "SUCCESS");
        status.put("last_committed_offset_token", channel.committed);
        status.put(errorsKey, channel.errors);
        status.put("last_error_message", channel.errors == 0 ? null : "Failed to cast N to NUMBER");
        return status;
    }

    private static String nextContinuation(State channel) {
        channel.continuation = "0_1+/=" + UUID.randomUUID();
        return channel.continuation;
    }

    private static Map<String, String> form(String encoded) {
        return Stream.of(encoded.split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }

    private static String base64(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    private static void require(boolean condition, int status, String code) throws Refusal {
        if (!condition) {
            throw new Refusal(status, code);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
