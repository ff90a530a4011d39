package io.tagwell.rest.resource;

import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import io.tagwell.rest.http.Caller;
import jakarta.ws.rs.core.SecurityContext;

/** Records who did what, where the engine does not. */
record Audit(Events events, SecurityContext caller) {
    /** @param deed follows the caller's name, as in "discarded 3 dead letters" */
    void add(String subject, String deed) {
        Actor.record(events, subject, Caller.of(caller).name() + " " + deed);
    }
}
