/** The demo: sets its hub up, and runs a simulated juice plant against it. */
@NullMarked
package io.tagwell.demo;

import org.jspecify.annotations.NullMarked;
