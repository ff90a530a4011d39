package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SplicerTest {
    private static final List<String> GAPS =
            List.of("", "", " ", "\n", "\r\n\t", "\n  ", " /* c,} */ ", " // c,}\n", "\n# c\"\r\n");
    private static final List<String> VALUES = List.of("1", "12.50", "null", "true", "\"a,}//é\\\"\"", "[1, {}]");

    private final Random random = new Random(7);

    @Test
    void anyChangeToAnyLayoutGivesTheWantedTreeAndKeepsTheOuterComments() throws Exception {
        for (int round = 0; round < 3000; round++) {
            // One in a hundred is longer than the parser's buffer.
            String head = "// head\n" + (round % 100 == 0 ? "/*" + "x".repeat(70_000) + "*/" : "");
            String text = head + object(3) + " // tail";
            JsonNode wanted = parse(object(3));

            String rewritten = Splicer.rewrite(text, parse(text), wanted);

            assertThat(parse(rewritten)).as(text).isEqualTo(wanted);
            assertThat(rewritten).startsWith(head).endsWith(" // tail");
            assertThat(Splicer.rewrite(text, parse(text), parse(text))).isEqualTo(text);
        }
    }

    @Test
    void laysOutANewRecordLikeItsNeighbours() throws Exception {
        String text = "{\n  \"a\": {}, // first\n  \"b\": 1\n}\n";

        assertThat(Splicer.rewrite(text, parse(text), parse("{\"a\": {\"x\": {\"y\": 1}}}")))
                .isEqualTo("{\n  \"a\": {\n    \"x\": {\n      \"y\": 1\n    }\n  } // first\n}\n");
    }

    private String object(int depth) {
        List<String> members = new ArrayList<>();
        for (String key : List.of("a", "b", "c")) {
            if (random.nextInt(3) > 0) {
                String value = depth > 0 && random.nextBoolean() ? object(depth - 1) : pick(VALUES);
                members.add(pick(GAPS) + '"' + key + '"' + pick(GAPS) + ":" + pick(GAPS) + value + pick(GAPS));
            }
        }
        String trailing = !members.isEmpty() && random.nextInt(4) == 0 ? "," : "";
        return "{" + String.join(",", members) + trailing + pick(GAPS) + "}";
    }

    private String pick(List<String> options) {
        return options.get(random.nextInt(options.size()));
    }

    private static JsonNode parse(String text) throws UnreadableException {
        return Document.parse(text.getBytes(UTF_8)).root();
    }
}
