/** Which plugins are there, and how the host calls them without being at their mercy. */
@Export
@NullMarked
package io.tagwell.engine.plugins;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
