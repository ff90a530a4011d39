/** A compiled model: immutable types and instances, and the conversion of values to declared types. */
@Export
@NullMarked
package io.tagwell.engine.model;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
