/** The hub's figures for Prometheus. Its client is loaded by the first scrape. */
@NullMarked
package io.tagwell.rest.metrics;

import org.jspecify.annotations.NullMarked;
