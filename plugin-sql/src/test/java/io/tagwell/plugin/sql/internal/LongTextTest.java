package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Text so long that work which grows with its square would not end. */
class LongTextTest {
    private static final int LENGTH = 1_000_000;

    @Test
    void quotesThatNothingClosesAreLookedAtOnce() {
        String dollars =
                IntStream.range(0, LENGTH / 8).mapToObj(i -> " $t" + i + "$").collect(Collectors.joining());
        Map.of(
                        Vendor.SQL_SERVER,
                        "[".repeat(LENGTH),
                        Vendor.MYSQL,
                        "'\\".repeat(LENGTH),
                        Vendor.POSTGRESQL,
                        dollars,
                        Vendor.H2,
                        dollars)
                .forEach((vendor, rest) -> assertThat(
                                new OperatorSql("SELECT * FROM {{source}} " + rest, vendor).fault())
                        .contains("A quote is opened and never closed"));
    }

    @Test
    void aConnectionStringIsReadInOnePass() throws SetupException {
        assertThatThrownBy(() -> Vendor.SQL_SERVER.endpoint("Server=" + ":".repeat(LENGTH) + "!"))
                .hasMessageContaining("Write Server=host");
        assertThatThrownBy(() -> Vendor.H2.endpoint("plant" + ";".repeat(LENGTH) + "a\nb"))
                .hasMessageContaining("Name a database file");
        assertThat(Vendor.MYSQL.endpoint("Server=a;Database=p;TlsVersion=Tls12," + " ".repeat(LENGTH) + "x"))
                .isNotNull();
    }
}
