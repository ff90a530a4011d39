/** Sources: a plugin hands messages to the host, and acknowledges each when the host says so. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.source;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
