/** A destination whose deliveries a test can read from a file. */
@NullMarked
package io.tagwell.it.plugins.file;

import org.jspecify.annotations.NullMarked;
