package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.SetupException;
import io.tagwell.fuzz.Inputs;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A string is understood or refused, without connecting, and any password comes out of its quotes unchanged. */
class ConnectionStringFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "Host=a,::1;Port=5432;Database=p;Username=u;Password='a;''b';SSL Mode=Require",
                "Server=a;User ID=u;Pwd=\"x\";TlsVersion=Tls 1.2, tls13",
                "Server=tcp:[::1]\\i, 1433;Encrypt=Strict",
                "jdbc:postgresql://a/p?user=u&password=%41",
                "jdbc:mariadb://a:1/p?useSsl",
                "jdbc:sqlserver://a;password={a}}b}",
                "jdbc:h2:file:./p.mv.db; USER=u");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws SetupException {
        String text = Inputs.text(input);
        for (Vendor vendor : Vendor.values()) {
            try {
                assertThat(vendor.endpoint(text)).isNotNull();
            } catch (SetupException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
        }
        Options ado = Options.ofAdo("Password=\"" + text.replace("\"", "\"\"") + "\";Port=1", Vendor.MYSQL, "");
        Options jdbc = Options.ofSemicolons("password={" + text.replace("}", "}}") + "};port=1");
        assertThat(ado.take("Password").orElse("")).isEqualTo(text);
        assertThat(jdbc.take("Password").orElse("")).isEqualTo(text);
    }
}
