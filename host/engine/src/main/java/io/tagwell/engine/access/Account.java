package io.tagwell.engine.access;

import java.util.UUID;

/**
 * A client with what only the hub knows of it.
 *
 * @param generation changes when the secret is rotated or the client disabled, which ends its tokens and connections
 */
record Account(ApiClient client, UUID identity, Credential credential, long generation, Principal principal) {
    static Account of(ApiClient client, UUID identity, Credential credential, long generation) {
        Principal principal = new Principal(
                identity.toString(),
                client.id(),
                client.workspace(),
                generation,
                client.publish().stream()
                        .map(text -> Grant.confine(text, client.workspace()))
                        .toList(),
                client.subscribe().stream()
                        .map(text -> Grant.confine(text, client.workspace()))
                        .toList());
        return new Account(client, identity, credential, generation, principal);
    }

    Account with(ApiClient changed) {
        return of(changed, identity, credential, changed.enabled() ? generation : Secrets.RANDOM.nextLong());
    }

    Account with(Credential rotated) {
        return of(client, identity, rotated, Secrets.RANDOM.nextLong());
    }
}
