/** Values, their quality and their time. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.value;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
