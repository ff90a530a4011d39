package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bearer tokens with a role, for scripts and Prometheus. A change is on disk, audited and in force when it returns; a
 * refused one throws {@link ConfigException}. Thread-safe.
 */
public final class ApiTokens {
    /** The name that the token in {@code config/admin.token} goes by. */
    public static final String ADMIN = "admin";

    /** A token and its secret, which cannot be had again. */
    public record Issued(ApiToken token, String secret) {
        @Override
        public String toString() {
            return token.toString();
        }
    }

    /** A token that was presented, and a cheap way to ask whether it has been deleted since. */
    public record Presented(ApiToken token, BooleanSupplier stillExists) {}

    private static final String SUBJECT = "tokens";

    private final AccessStore store;
    private final Roster roster;
    private final Clients clients;
    private final Events events;
    private final Clock clock;

    ApiTokens(AccessStore store, Clients clients, Events events, Clock clock) {
        this.store = store;
        this.roster = store.roster();
        this.clients = clients;
        this.events = events;
        this.clock = clock;
    }

    public List<ApiToken> list() {
        return roster.tokens.values().stream()
                .sorted(Comparator.comparing(ApiToken::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    /** Makes a token, and its workspace if that is new. Audit records go by its name, so no two share one. */
    public Issued create(String name, Role role, @Nullable String workspace) throws IOException {
        Labels.checkText("name", name.strip());
        ApiToken token = new ApiToken(
                "tok_" + Secrets.randomHex(6),
                name.strip(),
                role,
                Labels.confinement(role, workspace),
                Instant.ofEpochMilli(clock.millis()));
        String secret = "twk_" + Secrets.randomHex(32);
        String hash = Secrets.hashOfMade(secret);
        synchronized (store) {
            if (token.name().equalsIgnoreCase(ADMIN)
                    || list().stream().map(ApiToken::name).anyMatch(token.name()::equalsIgnoreCase)) {
                throw new ConfigException.Conflict("There is a token named " + token.name() + " already");
            }
            clients.ensureWorkspace(token.workspace());
            store.commit(Roster.TOKEN + token.id(), connection -> Roster.put(connection, hash, token));
            roster.tokens.put(hash, token);
            audit(
                    token,
                    "was made: " + role.label()
                            + (token.workspace() == null ? "" : ", workspace " + token.workspace()));
        }
        return new Issued(token, secret);
    }

    public void delete(String id) throws IOException {
        synchronized (store) {
            ApiToken token = roster.tokens.values().stream()
                    .filter(each -> each.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> new ConfigException.NotFound("There is no token with this id"));
            store.commit(Roster.TOKEN + id, connection -> Roster.delete(connection, token));
            roster.tokens.values().remove(token);
            audit(token, "was deleted");
        }
    }

    public Optional<Presented> find(String secret) {
        String hash = Secrets.hashOfMade(secret);
        return Optional.ofNullable(roster.tokens.get(hash))
                .map(token -> new Presented(token, () -> roster.tokens.containsKey(hash)));
    }

    private void audit(ApiToken token, String what) {
        Actor.audit(events, SUBJECT, "The token " + token.name() + " (" + token.id() + ") " + what);
    }
}
