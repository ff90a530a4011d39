/** History in PostgreSQL, with TimescaleDB where the database has it. */
@Export
@NullMarked
package io.tagwell.store.history.postgres;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
