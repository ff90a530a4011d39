/** Where the engine and the built-in broker meet: what the broker stores, and what operators see of it. */
@Export
@NullMarked
package io.tagwell.engine.broker;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
