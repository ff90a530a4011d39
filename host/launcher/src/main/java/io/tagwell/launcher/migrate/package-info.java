/** Takes over a Timebase Bridge folder. */
@NullMarked
package io.tagwell.launcher.migrate;

import org.jspecify.annotations.NullMarked;
