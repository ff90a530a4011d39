/** Starts the broker in the container. */
@NullMarked
package io.tagwell.broker.osgi;

import org.jspecify.annotations.NullMarked;
