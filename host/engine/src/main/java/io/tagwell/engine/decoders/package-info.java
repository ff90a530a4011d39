/** Running plugin decoders, each from a cursor on the journal. */
@Export
@NullMarked
package io.tagwell.engine.decoders;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
