/** Destinations: a plugin writes a batch and says how it went. Cursors, order, retries and dead letters are the host's. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.destination;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
