package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.Severity;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.source.SourceContext;
import io.tagwell.mqtt.Receiver;
import java.util.List;

/** Hands one connection's messages to the hub, which acknowledges each once it is on disk. */
final class Intake implements Receiver {
    private final SourceContext context;
    private final List<SourceFilter> filters;

    /** After one message that was not taken no later one is, or it would be stored ahead of the first's second coming. */
    private boolean taking = true;

    Intake(SourceContext context, List<SourceFilter> filters) {
        this.context = context;
        this.filters = filters;
    }

    @Override
    public void message(Message message, Runnable acknowledge) throws InterruptedException {
        if (!taking) {
            return;
        }
        for (SourceFilter filter : filters) {
            if (filter.topics().matches(message.topic())) {
                taking = context.store(message, acknowledge);
                return;
            }
        }
        context.count("unmatched");
        taking = context.refuse(
                message,
                message.payload().length,
                "The topic matches none of the source's filters: the broker queued it for a filter that is gone",
                acknowledge);
    }

    @Override
    public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge)
            throws InterruptedException {
        if (taking) {
            context.count("skipped");
            context.event(Severity.ERROR, "Skipped a message on " + start.topic() + ": " + reason);
            taking = context.refuse(start, payloadBytes, "The message was skipped: " + reason, acknowledge);
        }
    }
}
