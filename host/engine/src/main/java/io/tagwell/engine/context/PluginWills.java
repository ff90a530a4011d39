package io.tagwell.engine.context;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.records.Origin;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The wills that plugins leave at the built-in broker. Each stays in the state store until it is in the journal. */
public final class PluginWills {
    private static final String PREFIX = "plugin-will/";
    private static final int VERSION = 1;

    record Will(String key, String owner, Message message) {}

    private final StateStore store;
    private final Ingest ingest;
    private final Queue<Will> published = new ConcurrentLinkedQueue<>();
    private final Queue<Will> failed = new ConcurrentLinkedQueue<>();

    /** Publishes those that the last run left, so they are ahead of whatever their owners say next. */
    public PluginWills(StateStore store, Ingest ingest) throws IOException {
        this.store = store;
        this.ingest = ingest;
        store.forEach(PREFIX, (key, bytes) -> {
            BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "plugin's will");
            publish(new Will(key, in.text(), new Message(in.text(), in.bytes(), Qos.of(in.u8()), in.flag())));
        });
    }

    Will declare(String owner, Message message) throws IOException {
        Will will = new Will(PREFIX + UUID.randomUUID(), owner, message);
        BinaryWriter out = new BinaryWriter()
                .u8(VERSION)
                .text(owner)
                .text(message.topic())
                .bytes(message.payload())
                .u8(message.qos().level())
                .flag(message.retained());
        store.commit(new Changes().put(will.key(), out.toBytes()));
        return will;
    }

    void publish(Will will) {
        ingest.reserveInlet(new Origin(Origin.Kind.PLUGIN, will.owner())).accept(will.message(), new Outcome() {
            @Override
            public void stored() {
                published.add(will);
            }

            @Override
            public void refused(String reason) {
                published.add(will);
            }

            @Override
            public void failed(IOException cause) {
                failed.add(will);
            }
        });
    }

    /** Tries again those that could not be stored, and deletes those that were. Call it a few times a second. */
    public synchronized void tick() throws IOException {
        for (int left = failed.size(); left > 0; left--) {
            publish(failed.remove());
        }
        for (Will will = published.peek(); will != null; will = published.peek()) {
            store.commit(new Changes().delete(will.key()));
            published.remove();
        }
    }
}
