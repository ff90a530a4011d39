/** The SQL destinations. Only the subclasses of {@code Database} touch a driver, and only once they connect. */
@NullMarked
package io.tagwell.plugin.sql.internal;

import org.jspecify.annotations.NullMarked;
