/** The worlds of a running hub: their generations in the order of the journal, and their files. */
@Export
@NullMarked
package io.tagwell.engine.model.live;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
