package io.tagwell.broker.session;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Keeps one copy of a large payload that many subscribers read back, as when a fleet fetches its firmware. */
final class LargePayloads {
    private static final int FROM_BYTES = 32 << 10;

    private final Map<Long, WeakReference<byte[]>> bySequence = new HashMap<>();

    /** The same message, with the payload that another subscriber still holds, if one does. */
    Publication share(Publication read) {
        if (read.payload().length < FROM_BYTES) {
            return read;
        }
        WeakReference<byte[]> known = bySequence.get(read.sequence());
        byte[] payload = known == null ? null : known.get();
        if (payload != null) {
            return read.withPayload(payload);
        }
        bySequence.put(read.sequence(), new WeakReference<>(read.payload()));
        return read;
    }

    void forgetUnused() {
        bySequence.values().removeIf(payload -> payload.refersTo(null));
    }
}
