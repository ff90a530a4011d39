/** Ties the REST API to the hub's life. */
@NullMarked
package io.tagwell.rest.osgi;

import org.jspecify.annotations.NullMarked;
