/** The certificate that the hub's encrypted listeners present. */
@Export
@NullMarked
package io.tagwell.engine.tls;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
