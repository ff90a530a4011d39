package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.SetupException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/**
 * The MQTT sources and destinations that are running, kept free of loops and of shared client ids. When a source and a
 * destination cannot both run, the destination gives way, whichever came first: its rows wait in the journal.
 */
@Component(service = Wiring.class)
public final class Wiring {
    private final Map<Object, Inlet> inlets = new LinkedHashMap<>();
    private final Map<Object, Member> outlets = new LinkedHashMap<>();
    private volatile Routes routes = new Routes(List.of(), List.of());

    private record Member(Outlet outlet, Consumer<SetupException> stop) {}

    /** As they are now. A change makes a new object. */
    Routes routes() {
        return routes;
    }

    /** Adds or refreshes a source, and returns once the destinations that cannot run beside it are stopped. */
    void join(Object source, Inlet inlet) throws SetupException {
        List<Runnable> stops = new ArrayList<>();
        synchronized (this) {
            for (Inlet other : inlets.values()) {
                if (!other.id().equals(inlet.id())
                        && other.broker().sameAs(inlet.broker())
                        && other.clientId().equals(inlet.clientId())) {
                    throw new SetupException(Routes.clash(inlet.clientId(), "source " + other.id()));
                }
            }
            if (inlet.equals(inlets.put(source, inlet))) {
                return;
            }
            update();
            List<Map.Entry<Object, Member>> newestFirst = new ArrayList<>(outlets.entrySet());
            Collections.reverse(newestFirst);
            for (Map.Entry<Object, Member> entry : newestFirst) {
                Member member = entry.getValue();
                routes.objection(member.outlet()).ifPresent(reason -> {
                    leave(entry.getKey());
                    stops.add(() -> member.stop().accept(new SetupException(reason)));
                });
            }
        }
        stops.forEach(Runnable::run);
    }

    /** Adds a destination. {@code stop} is called if a source that starts later objects to it. */
    synchronized void join(Object destination, Outlet outlet, Consumer<SetupException> stop) throws SetupException {
        verify(outlet);
        outlets.put(destination, new Member(outlet, stop));
        update();
    }

    /** Throws if the destination could not join, in place of the one that has its id. */
    void verify(Outlet outlet) throws SetupException {
        Routes now = routes;
        List<Outlet> with = Stream.concat(
                        Stream.of(outlet),
                        now.outlets().stream().filter(other -> !other.id().equals(outlet.id())))
                .toList();
        Optional<String> objection = new Routes(now.inlets(), with).objection(outlet);
        if (objection.isPresent()) {
            throw new SetupException(objection.get());
        }
    }

    synchronized void leave(Object member) {
        inlets.remove(member);
        outlets.remove(member);
        update();
    }

    private void update() {
        routes = new Routes(
                List.copyOf(inlets.values()),
                outlets.values().stream().map(Member::outlet).toList());
    }
}
