/** The configuration files: reading, checking, watching and rewriting them. */
@Export
@NullMarked
package io.tagwell.engine.config;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
