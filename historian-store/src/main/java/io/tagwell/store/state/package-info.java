/** The state store: cursors, snapshots, dead letters and whatever else a reader of the journal must remember. */
@Export
@NullMarked
package io.tagwell.store.state;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
