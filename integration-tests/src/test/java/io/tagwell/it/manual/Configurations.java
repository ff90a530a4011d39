package io.tagwell.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.it.harness.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Joins the manual's configurations into one home, for {@code tagwell validate}, which connects to nothing. */
final class Configurations {
    private static final String SNOWFLAKE_KEY = "/etc/tagwell/rsa_key.p8";
    private static final Map<String, Pattern> FILES = Map.of(
            "bridge.config", firstKey("brokers|sources|bridges"),
            "settings.config", firstKey("[A-Z]\\w+"),
            "model/main/default.json", firstKey("types|instances|patterns"));

    private Configurations() {}

    static boolean isOne(Block block) {
        return fileOf(block).isPresent();
    }

    static void write(List<Block> blocks, Path home) throws IOException, GeneralSecurityException {
        Map<String, ObjectNode> files = new HashMap<>();
        for (Block block : blocks) {
            fileOf(block)
                    .ifPresent(file -> join(
                            files.computeIfAbsent(file, name -> JsonNodeFactory.instance.objectNode()),
                            Json.parse(block.text()),
                            block));
        }
        Path key = Files.writeString(Files.createDirectories(home).resolve("rsa_key.p8"), privateKey());
        for (Map.Entry<String, ObjectNode> file : files.entrySet()) {
            Path path = home.resolve("config").resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue().toPrettyString().replace(SNOWFLAKE_KEY, key.toString()));
        }
    }

    /** No example may hide another: a record whose id is taken gets its place in the manual added to that. */
    private static void join(ObjectNode into, JsonNode example, Block block) {
        for (Map.Entry<String, JsonNode> entry : example.properties()) {
            String key = entry.getKey();
            JsonNode value = entry.getValue();
            if (!into.has(key)) {
                into.set(key, value);
            } else if (value.has("type")) {
                into.set(key + "-" + block.toString().replaceAll("\\W", "-"), value);
            } else if (value.isObject()) {
                join(into.withObjectProperty(key), value, block);
            } else if (value.isArray()) {
                value.forEach(into.withArrayProperty(key)::add);
            } else {
                assertThat(value)
                        .as("%s in %s, as in the other examples", key, block)
                        .isEqualTo(into.get(key));
            }
        }
    }

    private static Optional<String> fileOf(Block block) {
        return FILES.keySet().stream()
                .filter(file -> block.language().equals("json")
                        && FILES.get(file).matcher(block.text()).lookingAt())
                .findFirst();
    }

    private static Pattern firstKey(String names) {
        return Pattern.compile("\\s*\\{\\s*\"(" + names + ")\"");
    }

    private static String privateKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
        return "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key)
                + "\n-----END PRIVATE KEY-----\n";
    }
}
