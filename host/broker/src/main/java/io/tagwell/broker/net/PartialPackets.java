package io.tagwell.broker.net;

import io.netty.channel.ChannelHandlerContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Bounds the memory of the large packets that all sockets together have half read. Only the loop calls it. */
final class PartialPackets {
    private static final int FREE_BYTES = 16 << 10;

    private final long maxBytes;

    /** The longest silent comes first. */
    private final Map<ChannelHandlerContext, Integer> held = new LinkedHashMap<>();

    private long bytes;

    PartialPackets(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Notes what a socket holds after a read, and returns the others that must let go of theirs. */
    List<ChannelHandlerContext> hold(ChannelHandlerContext socket, int now) {
        release(socket);
        if (now <= FREE_BYTES) {
            return List.of();
        }
        held.put(socket, now);
        bytes += now;
        List<ChannelHandlerContext> silent = new ArrayList<>();
        while (bytes > maxBytes && held.size() > 1) {
            ChannelHandlerContext first = held.keySet().iterator().next();
            release(first);
            silent.add(first);
        }
        return silent;
    }

    void release(ChannelHandlerContext socket) {
        Integer before = held.remove(socket);
        if (before != null) {
            bytes -= before;
        }
    }
}
