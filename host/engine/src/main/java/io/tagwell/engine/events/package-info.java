/** The operator's list of what happened. */
@Export
@NullMarked
package io.tagwell.engine.events;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
