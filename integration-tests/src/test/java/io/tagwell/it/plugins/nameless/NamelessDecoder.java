package io.tagwell.it.plugins.nameless;

import io.tagwell.api.SetupException;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.DecoderFactory;
import org.osgi.service.component.annotations.Component;

/** A plugin that starts, and then cannot say what it offers. */
@Component
public final class NamelessDecoder implements DecoderFactory {
    @Override
    public String format() {
        throw new IllegalStateException("no name today");
    }

    @Override
    public Decoder open(byte[] snapshot, DecoderContext context) throws SetupException {
        throw new SetupException("It is never opened");
    }
}
