package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.SetupException;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.io.IOException;
import java.time.Clock;
import org.osgi.service.component.annotations.Component;

/** The format {@code Eclipse.SparkplugB}. */
@Component
public final class SparkplugDecoderFactory implements DecoderFactory {
    /** A born metric takes about a third of this, so births can fill a third of the heap. */
    private static final int HEAP_BYTES_PER_METRIC = 1000;

    @Override
    public String format() {
        return SparkplugSettings.FORMAT;
    }

    @Override
    public Decoder open(byte[] snapshot, DecoderContext context) throws IOException, SetupException, WireException {
        return new SparkplugDecoder(
                snapshot, context, Clock.systemUTC(), Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_METRIC);
    }
}
