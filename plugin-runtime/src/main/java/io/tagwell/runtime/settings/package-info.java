/** Turns the JSON that operators write into the checked values that plugins read. */
@Export
@NullMarked
package io.tagwell.runtime.settings;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
