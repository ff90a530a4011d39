package io.tagwell.plugin.snowflake.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever is typed as an account, its host is a name within Snowflake's domain. Nothing connects. */
class AccountFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "my_org.account",
                "https://xy12345.eu-west-1.snowflakecomputing.com/",
                "a-b.global",
                "a.".repeat(20_000) + "a");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        Account account;
        try {
            account = Account.parse(Inputs.text(input));
        } catch (IllegalArgumentException refused) {
            return;
        }
        assertThat(account.host())
                .matches("[a-z0-9.-]+\\.snowflakecomputing\\.com")
                .doesNotContain("..");
    }
}
