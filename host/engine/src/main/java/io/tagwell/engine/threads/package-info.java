/** Threads and waiting, as every part of the engine needs them. */
@Export
@NullMarked
package io.tagwell.engine.threads;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
