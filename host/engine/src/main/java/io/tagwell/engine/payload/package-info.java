/** From a payload's bytes to samples, by the built-in rules. */
@Export
@NullMarked
package io.tagwell.engine.payload;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
