/** Subscriptions, batches and the JSON row, as plugins meet them. */
@Export
@NullMarked
package io.tagwell.runtime.row;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
