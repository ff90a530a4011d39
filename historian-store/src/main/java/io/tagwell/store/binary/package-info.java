/** The primitives that stored formats are written in: big-endian numbers, variable-length integers, text and values. */
@Export
@NullMarked
package io.tagwell.store.binary;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
