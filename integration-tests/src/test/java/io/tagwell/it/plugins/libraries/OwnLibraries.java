package io.tagwell.it.plugins.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.Unpooled;
import io.netty.util.Version;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Setting;
import java.io.FileOutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.osgi.service.component.annotations.Component;

/** Writes each payload through Jackson and Netty, behind the versions of them that it sees. */
@Component
public final class OwnLibraries implements DestinationFactory {
    private static final Setting<String> FILE = Setting.path("File").required();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Test.Libraries", "Own libraries", List.of(FILE)).withRawPayloads();
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) {
        JsonFactory jackson = new JsonFactory();
        // Found through the context class loader.
        String netty = Version.identify().get("netty-buffer").artifactVersion();
        return batch -> {
            try (JsonGenerator json = jackson.createGenerator(
                    new FileOutputStream(setup.settings().get(FILE), true))) {
                for (Row row : batch) {
                    String payload = Unpooled.wrappedBuffer(row.payload()).toString(UTF_8);
                    json.writeRaw(jackson.version() + " " + netty + " " + payload + "\n");
                }
            }
            return CompletableFuture.completedStage(WriteResult.accepted());
        };
    }
}
