/** Turns a model's JSON into a world, or into the list of its faults. */
@Export
@NullMarked
package io.tagwell.engine.model.compile;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
