/** The host application: the decoder that turns stored Sparkplug messages into samples, and the source that is a primary host on an outside broker. */
@NullMarked
package io.tagwell.plugin.sparkplug.internal.host;

import org.jspecify.annotations.NullMarked;
