/** Topics, series and their current values. */
@Export
@NullMarked
package io.tagwell.engine.series;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
