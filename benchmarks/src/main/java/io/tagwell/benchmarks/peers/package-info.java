/** The products that Tagwell is measured beside, each in a process of its own on loopback, with telemetry off. */
@NullMarked
package io.tagwell.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
