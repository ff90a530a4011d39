package io.tagwell.plugin.mqtt.internal;

import io.tagwell.mqtt.BrokerDefinition;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** A broker by its port and all the names of its host, so that two spellings of one broker are known for one. */
record BrokerAddress(String label, Set<String> names, int port) {
    private static final String THIS_MACHINE = "localhost";

    static BrokerAddress resolve(BrokerDefinition broker) {
        Set<String> names = new HashSet<>(Set.of(broker.host().toLowerCase(Locale.ROOT)));
        try {
            for (InetAddress address : InetAddress.getAllByName(broker.host())) {
                boolean local = address.isLoopbackAddress()
                        || address.isAnyLocalAddress()
                        || NetworkInterface.getByInetAddress(address) != null;
                names.add(local ? THIS_MACHINE : address.getHostAddress());
            }
        } catch (IOException unresolved) {
            // Connecting will say so, and each attempt resolves again.
        }
        return new BrokerAddress(broker.host() + ":" + broker.port(), Set.copyOf(names), broker.port());
    }

    boolean sameAs(BrokerAddress other) {
        return port == other.port && !Collections.disjoint(names, other.names);
    }
}
