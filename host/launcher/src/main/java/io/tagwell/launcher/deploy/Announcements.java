package io.tagwell.launcher.deploy;

import io.tagwell.launcher.service.Deployment.Listener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Tells the listeners what the deployer did, and keeps the latest for one that comes late. The engine logs what it
 * hears, so this logs only while nobody listens.
 */
final class Announcements {
    private static final Logger LOG = LoggerFactory.getLogger("io.tagwell.launcher.deploy.Deployer");
    private static final int KEPT = 200;

    private record Announcement(String message, boolean failure) {}

    private final Deque<Announcement> latest = new ArrayDeque<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    void changed(String message) {
        announce(new Announcement(message, false));
    }

    void failed(String message) {
        announce(new Announcement(message, true));
    }

    synchronized AutoCloseable listen(Listener listener) {
        latest.forEach(announcement -> tell(listener, announcement));
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    private synchronized void announce(Announcement announcement) {
        if (latest.size() == KEPT) {
            latest.removeFirst();
        }
        latest.addLast(announcement);
        if (listeners.isEmpty()) {
            LOG.atLevel(announcement.failure() ? Level.WARN : Level.INFO).log("{}", announcement.message());
        }
        listeners.forEach(listener -> tell(listener, announcement));
    }

    private static void tell(Listener listener, Announcement announcement) {
        try {
            listener.changed(announcement.message(), announcement.failure());
        } catch (RuntimeException e) {
            LOG.error("A listener failed", e);
        }
    }
}
