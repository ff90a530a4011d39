/** What the engine writes to the journal. */
@Export
@NullMarked
package io.tagwell.engine.records;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
