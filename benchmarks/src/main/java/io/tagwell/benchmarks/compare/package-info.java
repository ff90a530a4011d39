/** Tagwell beside the stacks that it replaces, and beside itself at ten times the size. */
@NullMarked
package io.tagwell.benchmarks.compare;

import org.jspecify.annotations.NullMarked;
