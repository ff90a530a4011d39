/** Feeding history from the journal, and reading it. */
@Export
@NullMarked
package io.tagwell.engine.history;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
