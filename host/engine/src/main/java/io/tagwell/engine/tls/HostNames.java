package io.tagwell.engine.tls;

import io.tagwell.engine.config.HubSettings;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What clients may dial to reach this machine. */
final class HostNames {
    private static final Logger LOG = LoggerFactory.getLogger(HostNames.class);
    private static final Pattern WILDCARD = Pattern.compile("[0:.\\[\\]]+");

    /** Asked once, since the answer can wait for a name server. */
    private static final String OWN_NAME = ownName();

    private HostNames() {}

    static Set<String> of(HubSettings settings) {
        Set<String> names = new TreeSet<>(List.of("localhost", "127.0.0.1", "::1", OWN_NAME));
        Stream.of(
                        settings.broker().publicHost(),
                        settings.broker().tlsHost(),
                        settings.http().tlsHost())
                .filter(name -> name != null && !WILDCARD.matcher(name).matches())
                .forEach(names::add);
        try {
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLinkLocalAddress() && !address.isLoopbackAddress())
                    .forEach(address -> names.add(address.getHostAddress().replaceFirst("%.*", "")));
        } catch (SocketException e) {
            LOG.debug("The machine's addresses cannot be listed", e);
        }
        return names;
    }

    private static String ownName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }
}
