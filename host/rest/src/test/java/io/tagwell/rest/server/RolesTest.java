package io.tagwell.rest.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Route;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** {@code roles.txt} lists who reaches each route, so that no route is added or opened up unnoticed. */
class RolesTest {
    @Test
    void everyRouteHasTheRoleThatIsListed() throws IOException {
        try (InputStream listed = RolesTest.class.getResourceAsStream("roles.txt")) {
            assertThat(Route.of(Resources.ALL).stream().map(RolesTest::line))
                    .containsExactlyInAnyOrderElementsOf(
                            new String(listed.readAllBytes(), UTF_8).lines().toList());
        }
    }

    private static String line(Route route) {
        Operation operation = route.operation();
        return route.verb() + " " + route.path() + ": "
                + (operation.open() ? "anyone" : operation.role().label())
                + (operation.confined() ? ", confined" : "")
                + (operation.clients() ? ", clients" : "")
                + (operation.audited() ? "" : ", unaudited");
    }
}
