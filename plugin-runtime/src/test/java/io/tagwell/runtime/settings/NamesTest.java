package io.tagwell.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    /** A table of edits for the whole of it would take 5 GB. */
    @Test
    void aLongKnownNameIsComparedByItsStart() {
        String typed = "a".repeat(64);
        assertThat(Names.unknown("key", typed, List.of("b".repeat(20_000_000), typed + "s")))
                .endsWith(typed + "s");
    }
}
