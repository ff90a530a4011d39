package io.tagwell.rest.http;

import io.tagwell.engine.access.Sessions;
import io.tagwell.engine.hub.Hub;
import jakarta.ws.rs.core.UriInfo;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cookie that carries a session's secret. */
public record SessionCookie(String name, boolean secure) {
    /** A browser shares a host's cookies among its ports, so each hub and scheme has a name of its own. */
    public static SessionCookie of(Hub hub, UriInfo request) {
        boolean secure = "https".equals(request.getBaseUri().getScheme());
        String name = "tagwell-" + Integer.toHexString(hub.identity().id().hashCode());
        return new SessionCookie(secure ? "__Host-" + name : name, secure);
    }

    /** Other programs' cookies may be in the header too, well-formed or not. */
    Optional<String> secretIn(@Nullable String header) {
        return Arrays.stream(Objects.toString(header, "").split("[;,]"))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1))
                .findFirst();
    }

    /** A value for {@code Set-Cookie}. */
    public String holding(String secret) {
        return header(secret, Sessions.LIFE.toSeconds());
    }

    public String cleared() {
        return header("", 0);
    }

    private String header(String value, long seconds) {
        return name + "=" + value + "; Path=/; Max-Age=" + seconds + "; HttpOnly; SameSite=Strict"
                + (secure ? "; Secure" : "");
    }
}
