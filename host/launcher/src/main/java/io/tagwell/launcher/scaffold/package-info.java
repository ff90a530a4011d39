/** Writes a new plugin's project, from the files in {@code src/main/templates}. */
@NullMarked
package io.tagwell.launcher.scaffold;

import org.jspecify.annotations.NullMarked;
