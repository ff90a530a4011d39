/** MQTT as the whole hub speaks it: messages, topic filters and broker definitions. */
@Export
@NullMarked
@Version("1.0.0")
package io.tagwell.api.mqtt;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
