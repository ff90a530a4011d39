package io.tagwell.it.plugins.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.osgi.service.component.annotations.Component;

/** Appends each row to a file. While it is {@code Picky}, it rejects the rows of topics that end in {@code /bad}. */
@Component
public final class FileDestination implements DestinationFactory {
    private static final Setting<String> FILE = Setting.text("File").required();
    private static final Setting<String> TOKEN = Setting.text("Token").secret();
    private static final Setting<Boolean> PICKY = Setting.flag("Picky", false);

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Test.File", "A file", List.of(FILE, TOKEN, PICKY), List.of(), true);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws SetupException {
        Path file = Path.of(setup.settings().get(FILE));
        if (!Files.isDirectory(file.getParent())) {
            // As careless with the secret as a driver's message can be.
            throw new SetupException(
                    "No such folder for " + setup.settings().find(TOKEN).orElse("nobody"));
        }
        return new Destination() {
            @Override
            public CompletionStage<WriteResult> write(Batch batch) throws IOException {
                List<Rejection> rejections = new ArrayList<>();
                for (int i = 0; i < batch.size(); i++) {
                    Row row = batch.row(i);
                    if (setup.settings().get(PICKY) && row.instance().endsWith("/bad")) {
                        rejections.add(new Rejection(i, "It is bad"));
                    } else {
                        Files.writeString(
                                file,
                                new String(context.json(row), UTF_8) + "\n",
                                StandardOpenOption.CREATE,
                                StandardOpenOption.APPEND);
                    }
                }
                return CompletableFuture.completedFuture(WriteResult.acceptedExcept(rejections));
            }

            @Override
            public void close() {}
        };
    }
}
