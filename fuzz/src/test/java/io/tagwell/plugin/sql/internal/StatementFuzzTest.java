package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** In each dialect, an operator's SQL is scanned into tokens in order, and any text is one name once it is quoted. */
class StatementFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "CREATE TABLE t(a int); MERGE [d b].t USING {{ source }} s ON s.a = 'x''y' -- z\n;",
                "INSERT INTO \"a\"\"b\".`c` SELECT e'\\'', $q$ {{source}} $q$, ? /* a /* b */ */ FROM {{source}} # d",
                "a.b",
                "'\\'",
                "$a$ [");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        String sql = Inputs.text(input);
        for (Vendor vendor : Vendor.values()) {
            int end = 0;
            for (Token token : Token.scan(sql, vendor)) {
                assertThat(end <= token.start() && token.start() < token.end()).isTrue();
                end = token.end();
            }
            assertThat(TableName.parse(vendor.quote(sql), vendor)).contains(new TableName(vendor, List.of(sql)));
            OperatorSql statement = new OperatorSql(sql, vendor);
            if (statement.fault().isEmpty()) {
                assertThat(statement.parts().stream()
                                .mapToInt(OperatorSql::sources)
                                .sum())
                        .isEqualTo(statement.sources());
                assertThat(Token.scan(statement.with(" (rows) "), vendor))
                        .noneMatch(token -> token.kind() == Token.Kind.SOURCE);
                assertThat(statement.aliasedColumns()).doesNotHaveDuplicates();
                statement
                        .target()
                        .ifPresent(table -> assertThat(TableName.parse(table.quoted(), vendor))
                                .contains(table));
            }
        }
    }
}
