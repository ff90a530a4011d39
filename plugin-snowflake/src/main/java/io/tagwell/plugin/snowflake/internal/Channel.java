package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** An open channel. One thread appends, while another hears of commits. */
final class Channel {
    /** Snowflake takes 4 MB of rows in one request. */
    static final int MAX_APPEND_BYTES = 4_000_000;

    record Line(Position position, byte[] json) {}

    private final ChannelId id;
    private final StreamingApi api;
    private final Ledger ledger;
    private final SkippedRows skipped;
    private final Map<String, CompletableFuture<Boolean>> commits = new LinkedHashMap<>();
    private final Set<String> sent = new HashSet<>();
    private String continuation;

    Channel(ChannelId id, StreamingApi api, DestinationContext context)
            throws SetupException, UnavailableException, IOException {
        this.id = id;
        this.api = api;
        StreamingApi.Opened opened = api.open(id);
        opened.status().requireHealthy(id);
        continuation = opened.continuation();
        ledger = new Ledger(context.state(), id, opened.status().committed());
        skipped = new SkippedRows(context, id, opened.status());
        sent.add(opened.status().committed());
    }

    ChannelId id() {
        return id;
    }

    /** Appends the rows that the channel does not have yet. The result completes when Snowflake has committed them. */
    CompletableFuture<Boolean> append(Lane lane, List<Line> lines)
            throws SetupException, UnavailableException, IOException {
        List<Line> fresh;
        synchronized (this) {
            fresh = lines.stream()
                    .filter(line -> !ledger.hasCommitted(lane, line.position()))
                    .toList();
        }
        CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);
        for (int start = 0, end = 0; start < fresh.size(); start = end) {
            for (long bytes = 0;
                    end < fresh.size() && (bytes += fresh.get(end).json().length + 1) <= MAX_APPEND_BYTES; ) {
                end++;
            }
            String token;
            last = new CompletableFuture<>();
            synchronized (this) {
                token = ledger.begin(lane, fresh.get(end - 1).position());
                commits.put(token, last);
                sent.add(token);
            }
            continuation = api.append(
                    id,
                    continuation,
                    token,
                    fresh.subList(start, end).stream().map(Line::json).toList());
        }
        return last;
    }

    synchronized boolean awaitsCommit() {
        return !commits.isEmpty();
    }

    /** Skipped rows are on record before their batch is confirmed. */
    synchronized void hear(ChannelStatus status) throws SetupException, UnavailableException, IOException {
        skipped.hear(status);
        if (!sent.contains(status.committed())) {
            throw new UnavailableException(
                    "Another writer has committed to " + id + ". Each destination needs channels of its own.");
        }
        ledger.commitThrough(status.committed());
        commits.entrySet()
                .removeIf(commit ->
                        !ledger.isPending(commit.getKey()) && commit.getValue().complete(true));
        sent.removeIf(token -> !token.equals(status.committed()) && !commits.containsKey(token));
        status.requireHealthy(id);
    }

    synchronized void fail(Exception cause) {
        commits.values().forEach(commit -> commit.completeExceptionally(cause));
        commits.clear();
    }
}
