package io.tagwell.engine.access;

import org.jspecify.annotations.Nullable;

/**
 * What to change of a user. Null leaves a value as it is.
 *
 * @param workspace blank to confine them no longer
 */
public record UserChange(
        @Nullable Role role,
        @Nullable String workspace,
        @Nullable Boolean enabled,
        @Nullable String password) {

    User applyTo(User before) {
        Role newRole = role == null ? before.role() : role;
        return new User(
                before.name(),
                newRole,
                Labels.confinement(newRole, workspace == null ? before.workspace() : workspace),
                enabled == null ? before.enabled() : enabled,
                before.lastSignIn());
    }

    @Override
    public String toString() {
        return "UserChange[hidden]";
    }
}
