/** The hub's log. */
@NullMarked
package io.tagwell.launcher.log;

import org.jspecify.annotations.NullMarked;
