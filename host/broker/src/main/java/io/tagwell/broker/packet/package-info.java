/** MQTT packets as plain values, the same for every version of the protocol. */
@NullMarked
package io.tagwell.broker.packet;

import org.jspecify.annotations.NullMarked;
