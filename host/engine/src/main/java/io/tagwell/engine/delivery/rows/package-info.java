/** What rows a subscription makes of samples, under one generation of the model. It knows nothing of cursors. */
@Export
@NullMarked
package io.tagwell.engine.delivery.rows;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
