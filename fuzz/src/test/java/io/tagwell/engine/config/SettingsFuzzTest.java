package io.tagwell.engine.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.fuzz.Inputs;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever settings.config holds, some settings are in force, and the values that were kept are kept again. */
class SettingsFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.json(
                "{'Broker':{'Port':'1886','Anonymous':{'Publish':['a/#']},'Limits':{'MaxSessionExpiry':'7d','MaxTopicLevels':7}}}",
                "{'ingest':{'TimeZone':'Europe/Berlin','Decoders':[{'TopicFilter':'a/+','Format':'json','TimeField':'t','StaleAfter':'5m'},null]},'Atlas':1,'Retention':[{'Branch':'a/#','Keep':'30d'}]}");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        Document document;
        try {
            document = Document.parse(input);
        } catch (UnreadableException refused) {
            return;
        }
        JsonNode good = read(document).good();
        assertThat((Object) read(new Document((ObjectNode) good, List.of())).good())
                .isEqualTo(good);
    }

    private static SettingsInForce read(Document document) {
        return SettingsInForce.of(document, Overrides.of(Map.of()), null, null);
    }
}
