/** The built-in MQTT broker: its core, its sockets and its settings, put together. */
@NullMarked
package io.tagwell.broker;

import org.jspecify.annotations.NullMarked;
