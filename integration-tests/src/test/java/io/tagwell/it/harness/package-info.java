/** Runs the built distribution as its users do. */
@NullMarked
package io.tagwell.it.harness;

import org.jspecify.annotations.NullMarked;
