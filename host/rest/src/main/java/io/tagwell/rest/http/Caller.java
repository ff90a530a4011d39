package io.tagwell.rest.http;

import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;

/** Who sent a request. {@link BearerFilter} decides it, and a resource gets it with {@link #of}. */
public record Caller(String name) implements Principal, SecurityContext {
    static final Caller ADMINISTRATOR = new Caller("admin");

    /** Not for open routes, which have no caller. */
    public static Caller of(SecurityContext context) {
        return (Caller) context.getUserPrincipal();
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
        return equals(ADMINISTRATOR);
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
