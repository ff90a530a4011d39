/** What the hub offers every plugin instance. */
@Export
@NullMarked
package io.tagwell.engine.context;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
