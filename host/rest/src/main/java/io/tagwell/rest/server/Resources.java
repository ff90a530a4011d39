package io.tagwell.rest.server;

import io.tagwell.rest.resource.ApiTokensResource;
import io.tagwell.rest.resource.BackfillsResource;
import io.tagwell.rest.resource.BackupResource;
import io.tagwell.rest.resource.BrokerResource;
import io.tagwell.rest.resource.BrokersResource;
import io.tagwell.rest.resource.BundlesResource;
import io.tagwell.rest.resource.ClientsResource;
import io.tagwell.rest.resource.DeadLettersResource;
import io.tagwell.rest.resource.DecodersResource;
import io.tagwell.rest.resource.DestinationsResource;
import io.tagwell.rest.resource.EventsResource;
import io.tagwell.rest.resource.HealthResource;
import io.tagwell.rest.resource.HistorianResource;
import io.tagwell.rest.resource.HistoryResource;
import io.tagwell.rest.resource.IdentityResource;
import io.tagwell.rest.resource.ImportResource;
import io.tagwell.rest.resource.LiveResource;
import io.tagwell.rest.resource.MetricsResource;
import io.tagwell.rest.resource.ModelResource;
import io.tagwell.rest.resource.OpenApiResource;
import io.tagwell.rest.resource.PublishResource;
import io.tagwell.rest.resource.RejectsResource;
import io.tagwell.rest.resource.SessionResource;
import io.tagwell.rest.resource.SettingsResource;
import io.tagwell.rest.resource.SourcesResource;
import io.tagwell.rest.resource.SparkplugResource;
import io.tagwell.rest.resource.StatusResource;
import io.tagwell.rest.resource.SubscriptionsResource;
import io.tagwell.rest.resource.TlsResource;
import io.tagwell.rest.resource.TokenResource;
import io.tagwell.rest.resource.TopicsResource;
import io.tagwell.rest.resource.TrafficResource;
import io.tagwell.rest.resource.TypesResource;
import io.tagwell.rest.resource.UsersResource;
import io.tagwell.rest.resource.WorkspacesResource;
import java.util.List;

/** The one list of resources. */
final class Resources {
    /**
     * Each is made per request, unless it is a {@code @Singleton}. Its {@code @Inject} constructor may ask for what
     * {@link Api} binds, such as the Hub, and each of its routes has an {@code @Operation}.
     */
    static final List<Class<?>> ALL = List.of(
            ApiTokensResource.class,
            BackfillsResource.class,
            BackupResource.class,
            BrokerResource.class,
            BrokersResource.class,
            BundlesResource.class,
            ClientsResource.class,
            DeadLettersResource.class,
            DecodersResource.class,
            DestinationsResource.class,
            EventsResource.class,
            HealthResource.class,
            HistorianResource.class,
            HistoryResource.class,
            IdentityResource.class,
            ImportResource.class,
            LiveResource.class,
            MetricsResource.class,
            ModelResource.class,
            OpenApiResource.class,
            PublishResource.class,
            RejectsResource.class,
            SessionResource.class,
            SettingsResource.class,
            SourcesResource.class,
            SparkplugResource.class,
            StatusResource.class,
            TlsResource.class,
            TokenResource.class,
            SubscriptionsResource.class,
            TopicsResource.class,
            TrafficResource.class,
            TypesResource.class,
            UsersResource.class,
            WorkspacesResource.class);

    private Resources() {}
}
