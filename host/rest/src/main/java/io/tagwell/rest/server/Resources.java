package io.tagwell.rest.server;

import io.tagwell.rest.resource.HealthResource;
import io.tagwell.rest.resource.HistoryResource;
import io.tagwell.rest.resource.PublishResource;
import io.tagwell.rest.resource.StatusResource;
import io.tagwell.rest.resource.TopicsResource;
import java.util.List;

/** The one list of resources. */
final class Resources {
    /**
     * Each is made per request, unless it is a {@code @Singleton}. Its {@code @Inject} constructor may ask for what
     * {@link Api} binds, such as the Hub, and each of its routes has an {@code @Operation}.
     */
    static final List<Class<?>> ALL = List.of(
            HealthResource.class,
            HistoryResource.class,
            PublishResource.class,
            StatusResource.class,
            TopicsResource.class);

    private Resources() {}
}
