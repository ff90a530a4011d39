/** The token grammar, and how tokens resolve. */
@Export
@NullMarked
package io.tagwell.runtime.template;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
