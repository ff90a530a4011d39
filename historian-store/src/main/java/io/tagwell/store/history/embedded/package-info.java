/** History in a folder of files, with the newest samples in memory. */
@Export
@NullMarked
package io.tagwell.store.history.embedded;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
