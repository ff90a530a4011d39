/** Samples as CSV: read from files as people have them, and written so that they read back unchanged. */
@Export
@NullMarked
package io.tagwell.engine.csv;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
