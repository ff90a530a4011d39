package io.tagwell.plugin.sql.internal;

import java.sql.SQLException;

/** Some row among those being written can never be taken, though the database has not said so itself. */
final class RefusedException extends SQLException {
    private static final long serialVersionUID = 1;

    RefusedException(String reason) {
        super(reason);
    }
}
