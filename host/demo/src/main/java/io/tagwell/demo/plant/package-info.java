/** The juice plant as a function of time, so that its past and its present agree across restarts. */
@NullMarked
package io.tagwell.demo.plant;

import org.jspecify.annotations.NullMarked;
