/** What a world comes to with the topics that the hub has seen, and what those topics suggest for one. */
@Export
@NullMarked
package io.tagwell.engine.model.view;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
