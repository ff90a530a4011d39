/** The MQTT source and destination. */
@NullMarked
package io.tagwell.plugin.mqtt.internal;

import org.jspecify.annotations.NullMarked;
