package io.tagwell.plugin.sparkplug.internal.wire;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** Wraps payloads as a node that compresses does. */
public final class Compression {
    private Compression() {}

    public static Payload wrap(byte[] payload, String algorithm) {
        ByteString.Output body = ByteString.newOutput();
        try (OutputStream out =
                algorithm.equals("GZIP") ? new GZIPOutputStream(body) : new DeflaterOutputStream(body)) {
            out.write(payload);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Payload.newBuilder()
                .setUuid(Payloads.COMPRESSED)
                .setBody(body.toByteString())
                .addMetrics(Payloads.named("algorithm", DataType.STRING, 0).setStringValue(algorithm))
                .build();
    }
}
