package io.tagwell.engine.hub;

import io.tagwell.api.Severity;
import io.tagwell.api.Status;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.plugins.Condition;
import java.io.IOException;

/** The engine starts before the plugins. A record's wait for one is no event until they have all had their chance. */
final class PluginWait implements Events {
    private final Events events;
    private volatile boolean loaded;

    PluginWait(Events events) {
        this.events = events;
    }

    @Override
    public void add(Kind kind, Severity severity, String subject, String message) {
        events.add(kind, severity, subject, message);
    }

    @Override
    public void waitsForPlugin(String subject, String message) {
        if (loaded) {
            events.waitsForPlugin(subject, message);
        }
    }

    /** Tells of those that still wait. */
    void end(Engine engine) {
        loaded = true;
        engine.sources().status().forEach(source -> tellIfWaiting(source.id(), source.condition()));
        engine.decoders().status().forEach(decoder -> tellIfWaiting(decoder.format(), decoder.condition()));
        try {
            engine.deliveries().status().forEach(each -> tellIfWaiting(each.id(), each.condition()));
        } catch (IOException e) {
            error(HUB, "Could not look for destinations that lack their plugin: " + e.getMessage());
        }
    }

    private void tellIfWaiting(String subject, Condition condition) {
        if (condition.status() == Status.WAITING_FOR_PLUGIN) {
            waitsForPlugin(subject, condition.inWords());
        }
    }
}
