/** The destinations for Apache Kafka, and for Azure Event Hubs through its Kafka endpoint. */
@NullMarked
package io.tagwell.plugin.kafka.internal;

import org.jspecify.annotations.NullMarked;
