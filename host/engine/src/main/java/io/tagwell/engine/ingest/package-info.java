/** Taking messages in: checking, decoding and appending them to the journal. */
@Export
@NullMarked
package io.tagwell.engine.ingest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
