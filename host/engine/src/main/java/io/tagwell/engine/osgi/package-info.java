/** Where the engine meets the framework. */
@NullMarked
package io.tagwell.engine.osgi;

import org.jspecify.annotations.NullMarked;
