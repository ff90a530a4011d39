package io.tagwell.testkit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.runtime.settings.SettingsBinder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A decoder's context for tests. It has no settings, the hub can always store, and every command is sent. */
public class RecordingDecoderContext extends RecordingContext implements DecoderContext {
    private final List<Command> sent = new CopyOnWriteArrayList<>();
    private final Map<String, Long> counters = new ConcurrentHashMap<>();

    public RecordingDecoderContext(String format) {
        super(format);
    }

    @Override
    public CompletionStage<Void> send(Command command) {
        sent.add(command);
        return CompletableFuture.allOf();
    }

    @Override
    public Settings settings() {
        return SettingsBinder.bind(List.of(), JsonNodeFactory.instance.objectNode(), "", new ProblemList());
    }

    @Override
    public Optional<String> storageFault() {
        return Optional.empty();
    }

    @Override
    public void count(String counter) {
        counters.merge(counter, 1L, Long::sum);
    }

    public List<Command> sent() {
        return List.copyOf(sent);
    }

    public long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }
}
