/** TLS from certificates and keys in PEM. */
@Export
@NullMarked
package io.tagwell.runtime.tls;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
