package io.tagwell.plugin.sparkplug.internal.host;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.Severity;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletionException;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** Asks nodes for their births, each at most once in an interval. None of this outlives the decoder. */
final class Rebirths {
    private static final class Request {
        final long sentMicros;
        boolean answered;
        volatile boolean failed;

        Request(long sentMicros) {
            this.sentMicros = sentMicros;
        }
    }

    private final DecoderContext context;
    private final Map<Node, Request> latest = new WeakHashMap<>();
    private final Set<Node> deferred = new LinkedHashSet<>();

    Rebirths(DecoderContext context) {
        this.context = context;
    }

    static Command command(Node node, long nowMillis) {
        Payload payload = Payload.newBuilder()
                .setTimestamp(nowMillis)
                .addMetrics(Payloads.rebirthMetric(true, nowMillis))
                .build();
        return new Command(
                node.origin, new SparkplugTopic(node.group, MessageType.NCMD, node.id, null).message(payload));
    }

    /** Asks the node if it needs to be asked, or if the last request never left. Call it only for what is live. */
    void settle(Node node, long nowMicros) {
        Request last = latest.get(node);
        boolean unsent = last != null && last.failed && !last.answered;
        if (!node.needsBirth && !unsent) {
            return;
        }
        if (last == null
                || Math.abs(nowMicros - last.sentMicros)
                        >= context.settings()
                                        .get(SparkplugSettings.REBIRTH_INTERVAL)
                                        .toNanos()
                                / 1000) {
            send(node, nowMicros);
        } else if (last.answered) {
            deferred.add(node);
        } else {
            // The births that are on their way will do.
            node.needsBirth = false;
        }
    }

    private void send(Node node, long nowMicros) {
        Request request = new Request(nowMicros);
        latest.put(node, request);
        deferred.remove(node);
        node.needsBirth = false;
        context.count("rebirthRequests");
        var unused = context.send(command(node, nowMicros / 1000)).whenComplete((sent, failure) -> {
            if (failure != null) {
                request.failed = true;
                Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                context.event(
                        Severity.WARNING,
                        "A rebirth request could not be sent: "
                                + requireNonNull(cause).getMessage());
            }
        });
    }

    /** The node has been born or has died, so what was to be asked of it no longer is. */
    void over(Node node) {
        Request last = latest.get(node);
        if (last != null) {
            last.answered = true;
        }
        deferred.remove(node);
        node.needsBirth = false;
    }

    void sendDeferred(long nowMicros) {
        List.copyOf(deferred).forEach(node -> settle(node, nowMicros));
    }
}
