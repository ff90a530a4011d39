package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Appends batches in order without waiting, since a commit takes seconds, and confirms each when its channels report its
 * offsets. After any doubt it fails: the host opens another instance, and the channels' ledgers skip what did commit.
 */
final class SnowflakeDestination implements Destination {
    private static final int MAX_IN_FLIGHT = 16;
    private static final int MAX_BATCH_ROWS = 20_000;
    private static final int CHANNELS_PER_STATUS_REQUEST = 500;
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(250);

    private final Settings settings;
    private final DestinationContext context;
    private final StreamingApi api;
    private final Map<ChannelId, Channel> channels = new ConcurrentHashMap<>();
    private final Thread watcher;
    private volatile @Nullable Exception failure;

    SnowflakeDestination(Settings settings, DestinationContext context, StreamingApi api) {
        this.settings = settings;
        this.context = context;
        this.api = api;
        watcher = new Thread(this::watchCommits, "snowflake-commits-" + context.id());
        watcher.setDaemon(true);
        watcher.start();
    }

    @Override
    public DeliveryOptions options() {
        return DeliveryOptions.DEFAULT
                .withMaxInFlight(MAX_IN_FLIGHT)
                .withMaxBatch(MAX_BATCH_ROWS, Channel.MAX_APPEND_BYTES)
                .withWriteTimeout(settings.get(Keys.COMMIT_TIMEOUT))
                .withHeartbeats();
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) throws Exception {
        throwIfFailed();
        Pipe pipe = Pipe.of(settings, batch.subscription());
        List<Rejection> rejections = new ArrayList<>();
        Map<String, List<Channel.Line>> byName = new LinkedHashMap<>();
        Map<String, String> names = new HashMap<>();
        for (int index = 0; index < batch.size(); index++) {
            Row row = batch.row(index);
            byte[] json = context.json(row);
            if (json.length >= Channel.MAX_APPEND_BYTES) {
                rejections.add(new Rejection(
                        index, "The row has " + json.length + " bytes, and Snowflake takes 4 MB at a time"));
            } else {
                String name = names.computeIfAbsent(
                        row.address(Keys.CHANNEL),
                        resolved -> ChannelId.of(pipe, resolved).name());
                byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(new Channel.Line(row.position(), json));
            }
        }
        List<CompletableFuture<Boolean>> commits = new ArrayList<>();
        try {
            for (Map.Entry<String, List<Channel.Line>> lines : byName.entrySet()) {
                commits.add(channel(new ChannelId(pipe, lines.getKey())).append(batch.lane(), lines.getValue()));
            }
        } catch (Exception e) {
            fail(e);
        }
        throwIfFailed();
        return CompletableFuture.allOf(commits.toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> WriteResult.acceptedExcept(rejections));
    }

    private Channel channel(ChannelId id) throws SetupException, UnavailableException, IOException {
        Channel channel = channels.get(id);
        if (channel == null) {
            channel = new Channel(id, api, context);
            channels.put(id, channel);
        }
        return channel;
    }

    private void watchCommits() {
        try {
            while (failure == null) {
                api.pause(STATUS_INTERVAL);
                Map<Pipe, List<Channel>> waiting = channels.values().stream()
                        .filter(Channel::awaitsCommit)
                        .collect(Collectors.groupingBy(each -> each.id().pipe()));
                for (Map.Entry<Pipe, List<Channel>> pipe : waiting.entrySet()) {
                    List<Channel> all = pipe.getValue();
                    for (int from = 0; from < all.size(); from += CHANNELS_PER_STATUS_REQUEST) {
                        askStatus(
                                pipe.getKey(),
                                all.subList(from, Math.min(all.size(), from + CHANNELS_PER_STATUS_REQUEST)));
                    }
                }
            }
        } catch (SetupException | UnavailableException | IOException | RuntimeException e) {
            fail(e);
        }
    }

    private void askStatus(Pipe pipe, List<Channel> asked) throws SetupException, UnavailableException, IOException {
        Map<String, ChannelStatus> statuses =
                api.statuses(pipe, asked.stream().map(each -> each.id().name()).toList());
        for (Channel channel : asked) {
            ChannelStatus status = statuses.get(channel.id().name());
            if (status == null) {
                throw new UnavailableException("Snowflake no longer knows " + channel.id() + ", so it is opened anew");
            }
            channel.hear(status);
        }
    }

    /** From here on nothing is appended, so no batch lands after one that failed. */
    private void fail(Exception cause) {
        Exception first = Objects.requireNonNullElse(failure, cause);
        failure = first;
        channels.values().forEach(channel -> channel.fail(first));
    }

    private void throwIfFailed() throws Exception {
        Exception cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    @Override
    public void close() {
        api.close();
        try {
            watcher.join(TimeUnit.SECONDS.toMillis(3));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
