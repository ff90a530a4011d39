package io.tagwell.demo.devices;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.mqtt.MqttConnection;
import java.time.Duration;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One MQTT client of the plant. It stores and forwards: on connecting it first sends what it has recorded since it was
 * last heard, up to a day of it. One thread at a time. Times are in seconds since 1970.
 */
public abstract class Device implements AutoCloseable {
    private static final long RECORDED_EVERY = 30;
    private static final long RECORDED_FOR = Duration.ofDays(1).toSeconds();

    private @Nullable MqttConnection connection;
    private long heardAt;

    /** The hub's topic that this device reports on last. */
    public abstract String topic();

    /** Says how far the hub has this device's values from an earlier run. */
    public final void heardAt(long second) {
        heardAt = second;
    }

    /** Reports this moment, and connects first if it must. After a failure it may be called again. */
    public final void report(Broker broker, long second)
            throws SetupException, UnavailableException, InterruptedException {
        if (connection != null && connection.ended().isDone()) {
            close();
        }
        MqttConnection open = connection;
        try {
            if (open == null) {
                open = newConnection(broker);
                connection = open;
                open.connect();
                begin(open, recordedBefore(second));
            }
            send(open, second);
        } catch (SetupException | UnavailableException e) {
            close();
            throw e;
        }
        heardAt = second;
    }

    private long[] recordedBefore(long second) {
        long first = Math.max(heardAt, second - RECORDED_FOR) / RECORDED_EVERY + 1;
        return LongStream.iterate(first * RECORDED_EVERY, time -> time < second, time -> time + RECORDED_EVERY)
                .toArray();
    }

    abstract MqttConnection newConnection(Broker broker);

    /** @param recorded the times of its records that the hub lacks, in order */
    abstract void begin(MqttConnection open, long[] recorded) throws UnavailableException, InterruptedException;

    abstract void send(MqttConnection open, long second) throws UnavailableException, InterruptedException;

    /** Goes without a word, as when a cable is pulled, and records nothing meanwhile. */
    public final void beDead(long second) {
        close();
        heardAt = second;
    }

    @Override
    public final void close() {
        if (connection != null) {
            connection.abort(new UnavailableException("The device is switched off"));
            connection.close();
            connection = null;
        }
    }
}
