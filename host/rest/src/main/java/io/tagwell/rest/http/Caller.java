package io.tagwell.rest.http;

import io.tagwell.engine.access.Access;
import io.tagwell.engine.access.ApiToken;
import io.tagwell.engine.access.ApiTokens;
import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.access.Rights;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.access.Session;
import io.tagwell.engine.access.Sessions;
import io.tagwell.engine.access.User;
import io.tagwell.engine.records.SparkplugTopics;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Who sent a request. {@link Authentication} decides it, and a resource gets it with {@link #of}. Immutable. */
public final class Caller implements Principal, SecurityContext {
    private static final String TOKEN = "token:";

    static final Caller ADMINISTRATOR =
            new Caller(TOKEN + ApiTokens.ADMIN, Role.ADMINISTRATOR, null, null, null, () -> true);

    private final String name;
    private final @Nullable Role role;
    private final @Nullable String workspace;
    private final String topicPrefix;
    private final @Nullable Rights rights;
    private final @Nullable Session session;
    private final BooleanSupplier valid;

    /** An API client has rights, and everyone else a role. */
    private Caller(
            String name,
            @Nullable Role role,
            @Nullable String workspace,
            @Nullable Rights rights,
            @Nullable Session session,
            BooleanSupplier valid) {
        this.name = name;
        this.role = role;
        this.workspace = workspace;
        this.topicPrefix = Namespace.prefix(workspace);
        this.rights = rights;
        this.session = session;
        this.valid = valid;
    }

    /** A request has no MQTT client ID, so a filter that names one matches nothing. */
    static Optional<Caller> ofClient(Access access, String token) {
        return access.bearer(token)
                .map(client -> new Caller(
                        client.name(),
                        null,
                        client.workspace(),
                        client.rights(""),
                        null,
                        access.whileUnchanged(client, token)));
    }

    static Caller ofToken(ApiTokens.Presented presented) {
        ApiToken token = presented.token();
        return new Caller(TOKEN + token.name(), token.role(), token.workspace(), null, null, presented.stillExists());
    }

    static Caller ofSession(Sessions sessions, Session session) {
        User user = session.user();
        return new Caller(user.name(), user.role(), user.workspace(), null, session, () -> sessions.isCurrent(session));
    }

    /** Not for open routes, which have no caller. */
    public static Caller of(SecurityContext context) {
        return (Caller) context.getUserPrincipal();
    }

    /** A user's name, an API client's id, or {@code token:} and a token's name. */
    public String name() {
        return name;
    }

    /** Empty for an API client. */
    public Optional<Role> role() {
        return Optional.ofNullable(role);
    }

    public boolean has(Role least) {
        return role != null && role.includes(least);
    }

    public @Nullable String workspace() {
        return workspace;
    }

    /** Empty unless the request came by cookie. */
    public Optional<Session> session() {
        return Optional.ofNullable(session);
    }

    /**
     * False once the credentials have ended or the rights have changed: a reply that is still being sent must then
     * end. It takes no lock and no I/O, so ask before each event.
     */
    public boolean isValid() {
        return valid.getAsBoolean();
    }

    /** Whether {@link #mayRead} is true of every topic. */
    public boolean readsEverything() {
        return rights == null && workspace == null;
    }

    public boolean mayPublish(String topic) {
        if (rights != null) {
            return topic.equals(rights.storedTopic(topic));
        }
        return has(SparkplugTopics.isCommand(topic) ? Role.ADMINISTRATOR : Role.ENGINEER)
                && topic.startsWith(topicPrefix)
                && !Namespace.isReserved(topic);
    }

    public boolean mayRead(String topic) {
        return rights == null ? topic.startsWith(topicPrefix) : rights.mayReceive(topic);
    }

    /** Call this before looking the topic up, so that the reply does not tell whether it exists. */
    public void checkRead(String topic) {
        if (!mayRead(topic)) {
            throw new ProblemException(
                    403,
                    rights == null
                            ? "The topic " + topic + " is outside your workspace, " + topicPrefix + "."
                            : "This client may not read " + topic + ".");
        }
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
    public boolean isUserInRole(String label) {
        return has(Role.parse(label));
    }

    @Override
    public boolean isSecure() {
        return false;
    }

    @Override
    public String getAuthenticationScheme() {
        return session == null ? "Bearer" : FORM_AUTH;
    }
}
