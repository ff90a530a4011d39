/** Text for people: safe to print, and in plain words. */
@NullMarked
package io.tagwell.launcher.text;

import org.jspecify.annotations.NullMarked;
