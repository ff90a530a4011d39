package io.tagwell.broker.session;

import io.tagwell.engine.config.HubSettings;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** What one client may publish: a second's worth at once, and that much again each second. */
final class RateLimit {
    private double messagesUsed;
    private double bytesUsed;
    private long lastMillis;

    /** Takes a message from the allowance, or names the limit that it is past. */
    @Nullable
    String take(int bytes, HubSettings.BrokerLimits limits, Clock clock) {
        long messageRate = limits.maxMessagesPerSecond();
        long byteRate = limits.maxBytesPerSecond();
        if (messageRate == 0 && byteRate == 0) {
            return null;
        }
        long now = clock.millis();
        double seconds = Math.max(0, now - lastMillis) / 1000.0;
        lastMillis = now;
        messagesUsed = messageRate == 0 ? 0 : Math.max(0, messagesUsed - seconds * messageRate);
        bytesUsed = byteRate == 0 ? 0 : Math.max(0, bytesUsed - seconds * byteRate);
        if (messageRate > 0 && messagesUsed + 1 > messageRate) {
            return "The client is past Broker:Limits:MaxMessagesPerSecond, " + messageRate;
        }
        // A message that is larger than a second's worth passes once the allowance is whole, and is then paid off.
        if (byteRate > 0 && bytesUsed > 0 && bytesUsed + bytes > byteRate) {
            return "The client is past Broker:Limits:MaxBytesPerSecond, " + byteRate;
        }
        messagesUsed++;
        bytesUsed += bytes;
        return null;
    }

    boolean isIdle(Clock clock) {
        return clock.millis() - lastMillis > 60_000;
    }
}
