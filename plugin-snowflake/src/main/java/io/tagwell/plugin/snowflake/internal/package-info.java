/** The {@code Snowflake.SnowpipeStreaming} destination, on the Snowpipe Streaming REST API. */
@NullMarked
package io.tagwell.plugin.snowflake.internal;

import org.jspecify.annotations.NullMarked;
