/** Sparkplug B on the wire, in both directions. Messages are Tahu's generated Protobuf classes; the mapping of values is ours, since Tahu's reads a misplaced value as zero, loses signs, and inflates without a limit. */
@NullMarked
package io.tagwell.plugin.sparkplug.internal.wire;

import org.jspecify.annotations.NullMarked;
