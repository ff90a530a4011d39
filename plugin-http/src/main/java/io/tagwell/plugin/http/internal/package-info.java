/** The {@code IETF.Http} destination: webhooks, and InfluxDB's line protocol. */
@NullMarked
package io.tagwell.plugin.http.internal;

import org.jspecify.annotations.NullMarked;
