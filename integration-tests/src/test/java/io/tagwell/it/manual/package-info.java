/** Holds the README and {@code docs/} to what the hub really does. */
@NullMarked
package io.tagwell.it.manual;

import org.jspecify.annotations.NullMarked;
