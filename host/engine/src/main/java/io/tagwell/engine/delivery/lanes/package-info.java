/** A subscription's lanes: each reads its rows in chunks, and moves its cursor as they are confirmed. */
@Export
@NullMarked
package io.tagwell.engine.delivery.lanes;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
