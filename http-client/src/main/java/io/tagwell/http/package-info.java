/** HTTP requests for plugins, on the calling thread, with the answers sorted by what a destination does about them. */
@NullMarked
package io.tagwell.http;

import org.jspecify.annotations.NullMarked;
