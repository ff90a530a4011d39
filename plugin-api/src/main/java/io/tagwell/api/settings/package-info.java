/** Settings, declared once. The declaration gives validation, secret masking and forms. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.settings;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
