package io.tagwell.rest.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Arrays;

/** Reads a body as a tree, whatever its content type says. No body gives a missing node. */
public final class JsonReader implements MessageBodyReader<JsonNode> {
    private static final int MAX_BYTES = 4 << 20;
    private static final int SMALL_BYTES = 16 << 10;

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType mediaType) {
        return type == JsonNode.class;
    }

    @Override
    public JsonNode readFrom(
            Class<JsonNode> type,
            Type generic,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> headers,
            InputStream in)
            throws IOException {
        boolean small = Arrays.stream(annotations).anyMatch(Small.class::isInstance);
        int limit = small ? SMALL_BYTES : MAX_BYTES;
        byte[] body = in.readNBytes(limit + 1);
        if (body.length > limit) {
            throw new ProblemException(413, "The body is past the limit of " + (small ? "16 KiB." : "4 MiB."));
        }
        try {
            return Json.MAPPER.readTree(body);
        } catch (JsonProcessingException e) {
            // Jackson's own message quotes the text, which may be a secret.
            JsonLocation at = e.getLocation();
            throw ProblemException.badRequest("The body is not valid JSON, or repeats a key"
                    + (at == null ? "." : ": see line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        }
    }
}
