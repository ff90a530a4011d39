/** The file layer. Every durable write goes through it, so that tests can delay, fill, fail and power-cut them all. */
@Export
@NullMarked
package io.tagwell.store.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
