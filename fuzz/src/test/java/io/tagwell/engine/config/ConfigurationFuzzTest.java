package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.fuzz.Inputs;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A file that is read can be edited in place, and then holds just the edited tree. */
class ConfigurationFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.json(
                "\uFEFF// note\r\n{'a': 1, /* b */ 'b': {'c': [1, 2.50,], 'd': {}, } # e\n, 'f': 'x'}",
                "{\n  'a': {\n    'b': 1e5,\n    'c': null\n  },\n  'd': true\n}\n",
                "{'a':1,'a':2}");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException, UnreadableException {
        Document document;
        try {
            document = Document.parse(input);
        } catch (UnreadableException refused) {
            return;
        }
        String text = Inputs.text(input);
        if (!document.repeated().isEmpty() || text.indexOf('\0') >= 0 || !Arrays.equals(text.getBytes(UTF_8), input)) {
            return;
        }
        for (int variant = 0; variant < 4; variant++) {
            ObjectNode edited = document.root().deepCopy();
            edit(edited, variant);
            String rewritten = Splicer.rewrite(text, document.root(), edited);
            assertThat((Object) Document.parse(rewritten.getBytes(UTF_8)).root())
                    .as("%s", rewritten)
                    .isEqualTo(edited);
        }
    }

    private static void edit(ObjectNode object, int variant) {
        int turn = variant;
        for (String key : object.propertyStream().map(Map.Entry::getKey).toList()) {
            if (turn++ % 3 == 0) {
                object.remove(key);
            } else if (object.get(key) instanceof ObjectNode inner) {
                edit(inner, turn);
            } else if (turn % 2 == 0) {
                object.put(key, "changed");
            }
        }
        if (variant % 2 == 0) {
            object.putObject("added").put("flag", true);
        }
    }
}
