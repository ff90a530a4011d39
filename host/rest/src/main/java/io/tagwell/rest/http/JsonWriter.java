package io.tagwell.rest.http;

import com.fasterxml.jackson.core.JsonGenerator;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.eclipse.jetty.io.EofException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes what {@link Json} lists. */
@Produces({MediaType.APPLICATION_JSON, ProblemMapper.MEDIA_TYPE})
public final class JsonWriter implements MessageBodyWriter<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(JsonWriter.class);

    @Override
    public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType mediaType) {
        return true;
    }

    @Override
    public void writeTo(
            Object value,
            Class<?> type,
            Type generic,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, Object> headers,
            OutputStream out)
            throws IOException {
        try {
            // Not closed on a failure: while nothing has been sent, that can still become a problem document.
            JsonGenerator json = Json.MAPPER.createGenerator(out).disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
            if (value instanceof Json.Streamed streamed) {
                streamed.write(json);
            } else {
                json.writeObject(value);
            }
            json.close();
        } catch (EofException e) {
            LOG.debug("The client left before the end of a reply", e);
        }
    }
}
