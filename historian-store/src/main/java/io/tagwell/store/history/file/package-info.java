/** One history file: Parquet row groups of samples, and blocks of summaries between them. */
@NullMarked
package io.tagwell.store.history.file;

import org.jspecify.annotations.NullMarked;
