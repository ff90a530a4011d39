/** A plugin that the benchmarks deploy. */
@NullMarked
package io.tagwell.benchmarks.discard;

import org.jspecify.annotations.NullMarked;
