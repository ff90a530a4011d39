package io.tagwell.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RecordingSourceContextTest {
    private static final Message MESSAGE = new Message("a", new byte[0], Qos.AT_LEAST_ONCE, false);
    private final RecordingSourceContext context = new RecordingSourceContext();
    private final List<Integer> acknowledged = new CopyOnWriteArrayList<>();

    @Test
    void onlyReleasedAcknowledgmentsRunAndInOrder() throws Exception {
        context.store(MESSAGE, () -> acknowledged.add(1));
        context.hold();
        context.refuse(MESSAGE, 9, "too large", () -> acknowledged.add(2));
        context.store(MESSAGE, () -> acknowledged.add(3));
        context.release(1);
        context.close();
        assertThat(acknowledged).containsExactly(1, 2);
        assertThat(context.store(MESSAGE, () -> acknowledged.add(4))).isFalse();
        assertThat(context.stored()).hasSize(2);
    }

    @Test
    void storingBlocksWhileTooManyAreHeld() throws Exception {
        context.hold(1);
        context.store(MESSAGE, () -> acknowledged.add(1));
        FutureTask<Boolean> second = new FutureTask<>(() -> context.store(MESSAGE, () -> acknowledged.add(2)));
        Thread source = new Thread(second);
        source.start();
        await().until(() -> source.getState() == Thread.State.WAITING);
        assertThat(context.stored()).hasSize(1);
        context.releaseAll();
        assertThat(second.get()).isTrue();
        context.close();
        assertThat(acknowledged).containsExactly(1, 2);
    }
}
