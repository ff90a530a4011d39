package io.tagwell.runtime.template;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.settings.Escaping;
import org.junit.jupiter.api.Test;

class LongTemplateTest {
    /** Work that grows with the square of this length would not end. */
    @Test
    void spacesInATokenAreLookedAtOnce() {
        String name = "a" + " ".repeat(1_000_000) + "b";
        assertThat(TokenTemplate.parse("[ instance . " + name + " ]", Escaping.NONE)
                        .tokens())
                .containsExactly(new Token(Token.Source.INSTANCE, name, false));
    }
}
