/** Where the launcher and the host's bundles meet. The system bundle exports it. */
@Export
@NullMarked
package io.tagwell.launcher.service;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
