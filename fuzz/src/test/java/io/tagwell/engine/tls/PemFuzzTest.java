package io.tagwell.engine.tls;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tagwell.api.SetupException;
import io.tagwell.fuzz.Inputs;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.testkit.TestAuthority;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The first byte chooses the text, the certificate or the key of a pasted pair, and the rest damages it. The pair is served,
 * or refused in words that quote none of the key.
 */
class PemFuzzTest {
    private static final TestAuthority.Issued PAIR = TestAuthority.selfSigned("hub");

    static Stream<byte[]> seeds() {
        return Inputs.hex(
                "00",
                "00 001b 02 5c6e",
                "00 0100 ff",
                "01 0020 01 00",
                "01 00c0 02 ffff",
                "02 0008 01 30",
                "02 0030 01 00");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        byte[] damage = Arrays.copyOfRange(input, 1, input.length);
        String whole = PAIR.certificate() + PAIR.key();
        String pasted = switch (Math.floorMod(input[0], 3)) {
            case 0 -> Inputs.text(Inputs.damage(whole.getBytes(StandardCharsets.UTF_8), damage));
            case 1 -> damageWithin(PAIR.certificate(), damage) + PAIR.key();
            default -> PAIR.certificate() + damageWithin(PAIR.key(), damage);
        };
        // Anything else is the path of a file.
        if (!pasted.contains("-----BEGIN")) {
            return;
        }
        try {
            Pem.Identity identity = Pem.identity(pasted, pasted, null);
            PemTls.server(identity, List.of());
            assertThat(ServerTls.describe(identity.chain().get(0), false, false))
                    .isNotNull();
        } catch (SetupException | GeneralSecurityException refused) {
            assertThat(refused)
                    .hasMessageNotContainingAny(
                            PAIR.key().lines().skip(1).limit(1).toArray(String[]::new));
        }
    }

    private static String damageWithin(String block, byte[] damage) {
        List<String> lines = block.lines().toList();
        byte[] content = Base64.getDecoder().decode(String.join("", lines.subList(1, lines.size() - 1)));
        String damaged = Base64.getMimeEncoder().encodeToString(Inputs.damage(content, damage));
        return lines.get(0) + "\n" + damaged + "\n" + lines.get(lines.size() - 1) + "\n";
    }
}
