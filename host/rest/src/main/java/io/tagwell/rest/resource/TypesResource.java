package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.HubKeys;
import io.tagwell.engine.config.RecordKeys;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.runtime.settings.SettingsForm;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

@Path("/api/types")
@Produces(MediaType.APPLICATION_JSON)
public final class TypesResource {
    private final Plugins plugins;

    @Inject
    public TypesResource(Hub hub) {
        plugins = hub.plugins();
    }

    @GET
    @Operation(
            value = "Lists the types that plugins offer, with the forms of their settings and the hub's",
            role = Role.VIEWER,
            confined = true)
    public JsonNode list() {
        ObjectNode types = Json.object();
        types.putArray("sources")
                .addAll(plugins.sources().stream()
                        .map(plugin -> source(plugin.descriptor()))
                        .toList());
        types.putArray("destinations")
                .addAll(plugins.destinations().stream()
                        .map(plugin -> destination(plugin.descriptor()))
                        .toList());
        ArrayNode formats = types.putArray("decoders");
        plugins.decoders().forEach(plugin -> formats.addObject().put("format", plugin.type()));
        types.set("broker", SettingsForm.describe(BrokerSettings.ALL));
        types.set("settings", SettingsForm.describe(HubKeys.ALL));
        return types;
    }

    private static ObjectNode source(SourceDescriptor source) {
        ObjectNode type = Json.object().put("type", source.type()).put("displayName", source.displayName());
        return type.set("settings", SettingsForm.describe(source.settings()));
    }

    private static ObjectNode destination(DestinationDescriptor destination) {
        ObjectNode type = Json.object()
                .put("type", destination.type())
                .put("displayName", destination.displayName())
                .put("takesRawPayloads", destination.takesRawPayloads());
        type.set(
                "settings",
                SettingsForm.describe(destination.settings()).addAll(SettingsForm.describe(RecordKeys.DESTINATION)));
        return type.set(
                "subscriptionSettings",
                SettingsForm.describe(RecordKeys.SUBSCRIPTION)
                        .addAll(SettingsForm.describe(destination.subscriptionSettings())));
    }
}
