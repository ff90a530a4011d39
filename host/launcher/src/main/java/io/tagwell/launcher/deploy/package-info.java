/** Loads, replaces and removes plugin bundles while the hub runs. */
@NullMarked
package io.tagwell.launcher.deploy;

import org.jspecify.annotations.NullMarked;
