/** The edge node: the destination that shows rows to SCADA as the devices and metrics of one Sparkplug node. */
@NullMarked
package io.tagwell.plugin.sparkplug.internal.edge;

import org.jspecify.annotations.NullMarked;
