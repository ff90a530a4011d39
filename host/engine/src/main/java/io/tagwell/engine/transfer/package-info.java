/** Exports and imports of history. */
@Export
@NullMarked
package io.tagwell.engine.transfer;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
