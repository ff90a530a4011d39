package io.tagwell.broker.net;

import io.netty.channel.Channel;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Orders the arithmetic of TLS handshakes: the newest step goes first, and that of a closed socket not at all. In order of
 * arrival, a returning fleet that outruns the threads would have every step wait until its socket had timed out.
 */
final class Handshakes {
    private final Executor threads;
    private final NavigableMap<Long, Runnable> waiting = new ConcurrentSkipListMap<>();
    private final AtomicLong steps = new AtomicLong();

    Handshakes(Executor threads) {
        this.threads = threads;
    }

    /** For one socket, which has one step waiting at a time. */
    Executor of(Channel channel) {
        AtomicLong latest = new AtomicLong();
        channel.closeFuture().addListener(unused -> waiting.remove(latest.get()));
        return step -> {
            latest.set(steps.incrementAndGet());
            waiting.put(latest.get(), step);
            threads.execute(this::runNewest);
        };
    }

    private void runNewest() {
        Map.Entry<Long, Runnable> newest = waiting.pollLastEntry();
        if (newest != null) {
            newest.getValue().run();
        }
    }
}
