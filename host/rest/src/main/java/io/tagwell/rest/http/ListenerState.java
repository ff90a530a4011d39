package io.tagwell.rest.http;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** What is amiss with the HTTP and HTTPS listeners, for the status. */
public final class ListenerState {
    private final Map<String, String> byScheme = new ConcurrentSkipListMap<>();

    public List<String> warnings() {
        return List.copyOf(byScheme.values());
    }

    public void warn(String scheme, String text) {
        byScheme.put(scheme, text);
    }

    public void clear(String scheme) {
        byScheme.remove(scheme);
    }
}
