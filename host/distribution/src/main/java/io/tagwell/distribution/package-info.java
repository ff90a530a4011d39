/** A step of the build, which is not shipped: it writes the notices and the SBOM from what has been assembled. */
@NullMarked
package io.tagwell.distribution;

import org.jspecify.annotations.NullMarked;
