package io.tagwell.engine.routing;

/** Narrows an interest's filter, in a way that may change at a place in the journal. Thread-safe. */
public interface TopicTest {
    TopicTest ALL = new TopicTest() {
        @Override
        public boolean wants(String topic, long sequence) {
            return true;
        }

        @Override
        public boolean mayWant(String topic) {
            return true;
        }
    };

    /** The answer for a record that has been routed never changes. Call {@link Router#rematch} when a later one does. */
    boolean wants(String topic, long sequence);

    /** Whether it wants the topic at any sequence. */
    boolean mayWant(String topic);
}
