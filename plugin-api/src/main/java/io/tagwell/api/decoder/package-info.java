/** Decoders: a plugin follows the stored messages of its format, and turns them into samples. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.decoder;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
