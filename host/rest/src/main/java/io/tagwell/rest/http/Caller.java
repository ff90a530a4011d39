package io.tagwell.rest.http;

import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.access.Rights;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request. {@link BearerFilter} decides it, and a resource gets it with {@link #of}.
 *
 * @param rights an API client's; null for an administrator
 */
public record Caller(String name, @Nullable Rights rights) implements Principal, SecurityContext {
    static final Caller ADMINISTRATOR = new Caller("admin", null);

    /** A request has no MQTT client ID, so a filter that names one matches nothing. */
    static Caller ofClient(io.tagwell.engine.access.Principal client) {
        return new Caller(client.name(), client.rights(""));
    }

    /** Not for open routes, which have no caller. */
    public static Caller of(SecurityContext context) {
        return (Caller) context.getUserPrincipal();
    }

    public boolean mayPublish(String topic) {
        return rights == null ? !Namespace.isReserved(topic) : topic.equals(rights.storedTopic(topic));
    }

    public boolean mayRead(String topic) {
        return rights == null || rights.mayReceive(topic);
    }

    /** Call this before looking the topic up, so that the reply does not tell whether it exists. */
    public void checkRead(String topic) {
        if (!mayRead(topic)) {
            throw new ProblemException(403, "This client may not read " + topic + ".");
        }
    }

    boolean isAdministrator() {
        return rights == null;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public Principal getUserPrincipal() {
        return this;
    }

    @Override
    public boolean isUserInRole(String role) {
        return isAdministrator();
    }

    @Override
    public boolean isSecure() {
        return false;
    }

    @Override
    public String getAuthenticationScheme() {
        return "Bearer";
    }
}
