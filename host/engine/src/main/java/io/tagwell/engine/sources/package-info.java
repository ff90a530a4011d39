/** Running the configured sources. */
@Export
@NullMarked
package io.tagwell.engine.sources;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
