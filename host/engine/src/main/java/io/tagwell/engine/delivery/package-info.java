/** Delivery: cursors, lanes, pipelining, retries and dead letters, once for every destination. */
@Export
@NullMarked
package io.tagwell.engine.delivery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
