/** Measures the built distribution from outside. Each benchmark checks what was stored before it reports a rate. */
@NullMarked
package io.tagwell.benchmarks;

import org.jspecify.annotations.NullMarked;
