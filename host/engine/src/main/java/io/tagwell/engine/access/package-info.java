/** Who may use the hub. */
@Export
@NullMarked
package io.tagwell.engine.access;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
