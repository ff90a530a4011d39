/** History: every sample, by series and time. */
@Export
@NullMarked
package io.tagwell.store.history;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
