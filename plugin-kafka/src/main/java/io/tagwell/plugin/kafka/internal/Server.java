package io.tagwell.plugin.kafka.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A broker's address. */
record Server(String host, int port) {
    private static final Pattern ADDRESS =
            Pattern.compile("(?:[A-Za-z_]+://)?(?:\\[([0-9A-Fa-f:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?/?");

    /** @throws IllegalArgumentException with a message for the operator */
    static Server parse(String text, int defaultPort) {
        Matcher address = ADDRESS.matcher(text.strip());
        if (!address.matches()) {
            throw new IllegalArgumentException("Write an address as host:port, with an IPv6 host in brackets");
        }
        int port = address.group(3) == null ? defaultPort : Integer.parseInt(address.group(3));
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("A port is from 1 to 65535");
        }
        return new Server(address.group(1) == null ? address.group(2) : address.group(1), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
