/** The embedded OSGi framework and the host's own bundles. */
@NullMarked
package io.tagwell.launcher.framework;

import org.jspecify.annotations.NullMarked;
