/** The plant's MQTT clients. */
@NullMarked
package io.tagwell.demo.devices;

import org.jspecify.annotations.NullMarked;
