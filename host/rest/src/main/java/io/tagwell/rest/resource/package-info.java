/** The routes. They translate HTTP and nothing more. */
@NullMarked
package io.tagwell.rest.resource;

import org.jspecify.annotations.NullMarked;
