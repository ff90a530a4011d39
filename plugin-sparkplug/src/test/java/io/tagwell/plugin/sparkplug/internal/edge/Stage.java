package io.tagwell.plugin.sparkplug.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A session under a clock that the test moves, on a link that leads straight to a strict host. */
final class Stage implements Uplink, Session.Time {
    static final String TOPICS = "'all': {'Mode': 'Topic', 'TopicFilter': '#'}";
    static final long START_MILLIS = TestLane.TIME_MICROS / 1000;

    final StrictHost host = new StrictHost();
    final RecordingDestinationContext context = new RecordingDestinationContext();
    final DestinationSetup setup;
    final List<CompletableFuture<Boolean>> unanswered = new ArrayList<>();
    TestLane lane;
    Session session;
    boolean answers = true;
    private long elapsed;

    Stage(String keys, String subscriptions) {
        setup = Setups.destination(
                new EdgeNodeFactory(), config("'Host': 'h', 'PrimaryHostId': 'None', " + keys, subscriptions));
        lane = TestLane.of(setup);
    }

    static String config(String keys, String subscriptions) {
        return "{'GroupId': 'G', 'EdgeNodeId': 'N', " + keys + " 'Subscriptions': {" + subscriptions + "}}";
    }

    /** A row of one field, this many seconds after the start. */
    static RowContent row(String topic, long second, String field, Value value) {
        return row(topic, second, field, value, Quality.GOOD);
    }

    static RowContent row(String topic, long second, String field, Value value, int quality) {
        long micros = TestLane.TIME_MICROS + second * 1_000_000;
        Cells cells = Cells.ofSize(1);
        cells.set(0, field, value, quality, micros);
        return RowContent.values(topic, micros, false, cells);
    }

    void current(RowContent... rows) {
        context.setCurrentValues(setup.subscriptions().get(0), List.of(rows));
    }

    void connect() {
        session = new Session(setup, context, this, 0, this);
        session.birth();
    }

    CompletableFuture<WriteResult> write(RowContent... rows) {
        CompletableFuture<WriteResult> result = new CompletableFuture<>();
        session.write(lane.batch(rows), result);
        return result;
    }

    void pass(long millis) {
        for (long end = elapsed + millis; elapsed < end; elapsed += 50) {
            session.tick();
        }
    }

    /** Writes, and lets time pass until that is confirmed. */
    WriteResult deliver(RowContent... rows) {
        CompletableFuture<WriteResult> result = write(rows);
        for (int waited = 0; waited < 15_000 && !result.isDone(); waited += 50) {
            pass(50);
        }
        assertThat(result).isCompleted();
        return result.join();
    }

    void rebirth() {
        session.requestRebirth();
        session.tick();
    }

    @Override
    public int maxPacketBytes() {
        return setup.settings().find(EdgeSettings.MAX_PACKET_BYTES).orElse(Integer.MAX_VALUE);
    }

    @Override
    public void publish(Message message) {
        // MQTT 5's fixed header, topic length and property length.
        assertThat(8 + message.topic().getBytes(UTF_8).length + message.payload().length)
                .isLessThanOrEqualTo(maxPacketBytes());
        host.receive(message);
    }

    @Override
    public CompletableFuture<?> roundTrip() {
        CompletableFuture<Boolean> answer =
                answers ? CompletableFuture.completedFuture(true) : new CompletableFuture<>();
        if (!answers) {
            unanswered.add(answer);
        }
        return answer;
    }

    @Override
    public CompletableFuture<Exception> ended() {
        return new CompletableFuture<>();
    }

    @Override
    public void close(boolean born) {}

    @Override
    public long wallMillis() {
        return START_MILLIS + elapsed;
    }

    @Override
    public long elapsedMillis() {
        return elapsed;
    }
}
