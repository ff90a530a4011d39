/** Following the journal: one router at its tail, and a feed for each reader. */
@Export
@NullMarked
package io.tagwell.engine.routing;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
