package io.tagwell.it.plugins.idle;

import io.tagwell.api.SetupException;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import org.osgi.service.component.annotations.Component;

/** The smallest plugin: it names a format, and refuses to be used. */
@Component
public final class IdleDecoder implements DecoderFactory {
    @Override
    public String format() {
        return "Test.Idle";
    }

    @Override
    public Decoder open(byte[] snapshot, DecoderContext context) throws SetupException {
        throw new SetupException("Test.Idle decodes nothing");
    }
}
