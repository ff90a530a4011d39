package io.tagwell.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.fuzz.Inputs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A URL and a path: whatever the path holds, the host stays the same. Nothing connects. */
class UrlFuzzTest {

    static Stream<byte[]> seeds() {
        return Inputs.texts(
                "https://a.example:8086/api/?key=1\nwrite?db=x",
                "http://[::1]\n@b.example/",
                "http://a.example\n//b.example");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        List<String> texts = Inputs.twoTexts(input);
        Url base;
        Url joined;
        try {
            base = Url.parse(texts.get(0));
            joined = base.with(texts.get(1));
        } catch (IllegalArgumentException refused) {
            return;
        }
        assertThat(joined.uri().getRawAuthority()).isEqualTo(base.uri().getRawAuthority());
        assertThat(joined.isExposed()).isEqualTo(base.isExposed());
    }
}
