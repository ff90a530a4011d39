/** Testing a plugin without a hub: set-ups, batches, contexts, certificates and the destination contract. */
@NullMarked
package io.tagwell.testkit;

import org.jspecify.annotations.NullMarked;
