package io.tagwell.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.engine.access.ClientDraft;
import io.tagwell.engine.access.Clients;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.RecordEditor;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** What an administrator would do to a new hub for this plant. */
final class Setup {
    static final String CLIENT = "juice-plant";

    private static final String USER = "demo";
    private static final String DONE = "data/demo-configured";

    private final Hub hub;

    Setup(Hub hub) {
        this.hub = hub;
    }

    /** A new secret for the devices at each start, so that none is kept or built in. */
    String deviceSecret() throws IOException {
        Clients clients = hub.access().clients();
        if (clients.list().stream().anyMatch(client -> client.id().equals(CLIENT))) {
            return clients.rotate(CLIENT, null).secret();
        }
        ClientDraft rights = new ClientDraft(
                "Juice plant devices",
                null,
                List.of("plant/#", "spBv1.0/Juice/#"),
                List.of("spBv1.0/Juice/NCMD/+"),
                true);
        return clients.create(CLIENT, null, rights).secret();
    }

    /** Adds the model and the destinations once: what the user makes of them afterwards stays. Needs the plugins. */
    void configure() throws IOException, FaultyModelException {
        Disk disk = new LocalDisk();
        Path done = hub.home().resolve(DONE);
        if (disk.exists(done)) {
            return;
        }
        hub.identity().rename("Juice plant");
        hub.modelFiles().write(new WorldId(WorldId.DEFAULT_BRANCH, WorldId.DEFAULT_DOMAIN), resource("model.json"));
        RecordEditor<?> destinations = hub.configuration().destinations();
        for (JsonNode destination : new ObjectMapper().readTree(resource("destinations.json"))) {
            // A first start may have been cut short.
            if (!destinations.list().findValues("name").contains(destination.path("name"))) {
                destinations.create(destination);
            }
        }
        disk.replace(done, new byte[0]);
    }

    /** A link that signs the demo's administrator in, once. */
    String signInLink(String hubUrl) throws IOException {
        if (hub.access().users().find(USER).isEmpty()) {
            hub.access().users().create(USER, null, Role.ADMINISTRATOR, null);
        }
        return hub.access().sessions().link(USER, hubUrl);
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Setup.class.getResourceAsStream(name))) {
            return in.readAllBytes();
        }
    }
}
