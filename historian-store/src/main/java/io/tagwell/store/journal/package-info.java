/** The journal: one durable order for everything that the hub acknowledges. */
@Export
@NullMarked
package io.tagwell.store.journal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
