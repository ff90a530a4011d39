package io.tagwell.api.destination;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionTest {
    /** Few sequences and indexes, so that ties are common. An epoch is random, and has any sign. */
    @Provide
    Arbitrary<Position> positions() {
        return Combinators.combine(
                        Arbitraries.longs(),
                        Arbitraries.of(0L, 9L, 16L, Long.MAX_VALUE),
                        Arbitraries.of(0, 10, Integer.MAX_VALUE))
                .as(Position::new);
    }

    @Property(seed = "1")
    void itsTextGivesItBackAndSortsAsItDoes(@ForAll("positions") Position one, @ForAll("positions") Position other) {
        assertThat(Position.parse(one.toString())).contains(one);
        assertThat(Integer.signum(one.compareTo(other)))
                .isEqualTo(Integer.signum(one.toString().compareTo(other.toString())));
    }

    @Test
    void itsTextIsFixed() {
        assertThat(new Position(-2, 255, 1)).hasToString("00000000000000ff-00000001-fffffffffffffffe");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1042",
                "00000000000000ff-00000001-fffffffffffffffe\n",
                "00000000000000fg-00000001-fffffffffffffffe"
            })
    void otherTextIsNoPosition(String text) {
        assertThat(Position.parse(text)).isEmpty();
    }
}
