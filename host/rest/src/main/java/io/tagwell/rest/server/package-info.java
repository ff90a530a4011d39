/** Jersey on Jetty, and the list of resources. */
@NullMarked
package io.tagwell.rest.server;

import org.jspecify.annotations.NullMarked;
