package io.tagwell.rest.server;

import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.AuditTrail;
import io.tagwell.rest.http.Authentication;
import io.tagwell.rest.http.Authorization;
import io.tagwell.rest.http.InstancesAlias;
import io.tagwell.rest.http.JsonReader;
import io.tagwell.rest.http.JsonWriter;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemMapper;
import io.tagwell.rest.http.QueryFilter;
import io.tagwell.rest.http.Route;
import io.tagwell.rest.http.RouteTable;
import java.util.List;
import java.util.function.Supplier;
import org.glassfish.jersey.CommonProperties;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.servlet.async.AsyncContextDelegateProviderImpl;
import org.glassfish.jersey.servlet.spi.AsyncContextDelegateProvider;

/** The Jersey application. It is built while the engine is still starting, so the hub comes later. */
final class Api {
    private Api() {}

    static ResourceConfig of(Supplier<Hub> hub, Launch launch, Deployment deployment, ListenerState listener) {
        List<Route> routes = Route.of(Resources.ALL);
        ResourceConfig config = new ResourceConfig();
        Resources.ALL.forEach(config::register);
        config.register(new org.glassfish.jersey.inject.hk2.AbstractBinder() {
            @Override
            protected void configure() {
                bindFactory(hub).to(Hub.class);
                // Lets a resource answer later, without a thread. Jersey would find this by the lookup that is off
                // below.
                bind(new AsyncContextDelegateProviderImpl()).to(AsyncContextDelegateProvider.class);
                bind(launch).to(Launch.class);
                bind(deployment).to(Deployment.class);
                bind(new RouteTable(routes)).to(RouteTable.class);
                bind(listener).to(ListenerState.class);
            }
        });
        config.register(new Authentication(hub, routes));
        config.registerClasses(
                InstancesAlias.class,
                Authorization.class,
                AuditTrail.class,
                QueryFilter.class,
                Parameters.class,
                JsonReader.class,
                JsonWriter.class,
                ProblemMapper.class);

        // All of these only cost time and memory at the start.
        config.property(ServerProperties.WADL_FEATURE_DISABLE, true);
        config.property(ServerProperties.FEATURE_AUTO_DISCOVERY_DISABLE, true);
        config.property(ServerProperties.METAINF_SERVICES_LOOKUP_DISABLE, true);
        config.property(ServerProperties.BV_FEATURE_DISABLE, true);
        config.property(ServerProperties.RESOURCE_VALIDATION_DISABLE, true);
        config.property(CommonProperties.PROVIDER_DEFAULT_DISABLE, "ALL");

        config.property(ServerProperties.RESPONSE_SET_STATUS_OVER_SEND_ERROR, true);
        return config;
    }
}
