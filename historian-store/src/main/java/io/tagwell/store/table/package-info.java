/** Streams tables as Arrow and Parquet, for other programs to read. */
@Export
@NullMarked
package io.tagwell.store.table;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
