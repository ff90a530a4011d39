/** The log of checksummed frames in segment files that the journal and the state store are both built on. */
@NullMarked
package io.tagwell.store.segment;

import org.jspecify.annotations.NullMarked;
