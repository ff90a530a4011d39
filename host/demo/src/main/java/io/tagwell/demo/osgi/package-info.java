/** Ties the demo to the hub's life. */
@NullMarked
package io.tagwell.demo.osgi;

import org.jspecify.annotations.NullMarked;
