package io.tagwell.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WireTextTest {
    @Test
    void aTopicHasAtMost201Levels() {
        assertThat(WireText.topicFault("a" + "/a".repeat(200))).isEmpty();
        assertThat(WireText.topicFault("a" + "/a".repeat(201))).contains("it has more than 201 levels");
    }
}
