/** The {@code tagwell} command. */
@NullMarked
package io.tagwell.launcher.cli;

import org.jspecify.annotations.NullMarked;
