package io.tagwell.plugin.snowflake.internal;

import java.util.Locale;

/** A channel of a pipe. */
record ChannelId(Pipe pipe, String name) {
    static final String ELASTIC = "ELASTIC";

    /** Paths ignore a name's case and status requests do not, so it is always upper case. No value can name ELASTIC, or a path. */
    static ChannelId of(Pipe pipe, String resolved) {
        String name = resolved.toUpperCase(Locale.ROOT);
        return new ChannelId(pipe, name.equals(ELASTIC) || name.matches("\\.*") ? name + "_" : name);
    }

    String path() {
        return pipe.path() + "/channels/" + name;
    }

    @Override
    public String toString() {
        return "the channel " + name + " of " + pipe;
    }
}
