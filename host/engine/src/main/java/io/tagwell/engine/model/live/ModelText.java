package io.tagwell.engine.model.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.engine.config.Document;
import io.tagwell.engine.config.Finding;
import io.tagwell.engine.config.UnreadableException;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.runtime.settings.Problem;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** A model as bytes. */
public final class ModelText {
    public static final int MAX_BYTES = 64 << 20;

    private static final ObjectMapper JSON = new ObjectMapper();

    private ModelText() {}

    /** Reads as leniently as the other configuration files are read. */
    public static JsonNode parse(byte[] text) throws FaultyModelException {
        checkSize(text);
        try {
            Document document = Document.parse(text);
            if (!document.repeated().isEmpty()) {
                throw new FaultyModelException(document.repeated().stream()
                        .limit(100)
                        .map(path -> new Problem(String.join(":", path), "This key is here twice", true))
                        .toList());
            }
            return document.root();
        } catch (UnreadableException e) {
            Finding finding = e.in("");
            throw fault(finding.path(), finding.message());
        }
    }

    public static void checkSize(byte[] text) throws FaultyModelException {
        if (text.length > MAX_BYTES) {
            throw fault("", "The model is over the limit of 64 MiB");
        }
    }

    static FaultyModelException fault(String path, String message) {
        return new FaultyModelException(List.of(new Problem(path, message, true)));
    }

    /** Without comments and layout, so that changing those makes no generation. */
    static byte[] plain(JsonNode model) throws JsonProcessingException {
        return JSON.writeValueAsBytes(model);
    }

    static String digest(byte[] text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
