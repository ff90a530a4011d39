/** Puts the engine's parts together. */
@Export
@NullMarked
package io.tagwell.engine.hub;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
