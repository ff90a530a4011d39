package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.RowKind;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.store.Claims;
import io.tagwell.engine.delivery.store.Holds;
import io.tagwell.engine.delivery.store.Memory;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what becomes of each draft: it is sent, after the rows that had waited for its address and after the removal
 * of the address that it has left; or it is held; or it is refused.
 */
final class Placer {
    private static final Logger LOG = LoggerFactory.getLogger(Placer.class);

    private final Surroundings around;
    private final Addresser addresser;
    private final Holds holds;
    private final Claims claims;
    private final Consumer<String> warnings;
    private final IntSupplier holdCap;
    private final boolean heartbeats;
    /** The key of the template that removals are for, if the destination takes them. */
    private final @Nullable String removalKey;

    private final boolean retains;

    Placer(
            Surroundings around,
            Addresser addresser,
            Memory memory,
            DeliveryOptions options,
            IntSupplier holdCap,
            Consumer<String> warnings) {
        this.around = around;
        this.addresser = addresser;
        this.holdCap = holdCap;
        this.warnings = warnings;
        holds = memory.holds();
        claims = memory.claims();
        heartbeats = options.heartbeats();
        removalKey =
                options.removals().map(removals -> removals.address().key()).orElse(null);
        retains = options.removals()
                .filter(removals -> removals.subscriptions()
                        .contains(addresser.subscription().name()))
                .isPresent();
    }

    /** Whether a lane's rows can be held, and leave something at their address. */
    static boolean isOfThePresent(Lane.Kind lane) {
        return lane == Lane.Kind.LIVE || lane == Lane.Kind.SNAPSHOT || lane == Lane.Kind.RELEASE;
    }

    boolean takesRemovals() {
        return removalKey != null;
    }

    boolean retains() {
        return retains;
    }

    void place(Draft draft, Lane.Kind lane, Item item) throws IOException {
        RowContent row = draft.row();
        boolean present = isOfThePresent(lane);
        item.resumable &= !(present && retains);
        if (row != null && row.kind() == RowKind.REMOVAL) {
            remove(row, item);
        } else if (!present) {
            placePast(draft, item);
        } else if (row == null && draft.member() == null) {
            leave(draft.instance(), item);
        } else if (row == null || row.kind() == RowKind.HEARTBEAT) {
            look(draft, item);
        } else {
            try {
                send(draft.instance(), row, addresser.addresses(draft), item);
            } catch (UnresolvedTokenException e) {
                hold(row, e, item);
            }
        }
    }

    /** No later message can give a row of the past its address. */
    private void placePast(Draft draft, Item item) {
        RowContent row = draft.row();
        if (row != null) {
            try {
                item.send(row, addresser.addresses(draft));
            } catch (UnresolvedTokenException e) {
                item.refuse(row, e.getMessage() + " for " + row.instance());
            }
        }
    }

    /** Null if a token has no value. */
    @Nullable
    Map<String, String> tryAddresses(Draft draft) {
        try {
            return addresser.addresses(draft);
        } catch (UnresolvedTokenException notYet) {
            return null;
        }
    }

    @Nullable
    String retainedAddress(Map<String, String> addresses) {
        return retains ? addresses.get(removalKey) : null;
    }

    /** No column has changed, but the address may have. */
    private void look(Draft draft, Item item) throws IOException {
        String instance = draft.instance();
        RowContent heartbeat = heartbeats ? draft.row() : null;
        String claimed = claims.addressOf(instance);
        boolean held = holds.countOf(instance) > 0;
        Map<String, String> addresses = held || claimed != null || heartbeat != null ? tryAddresses(draft) : null;
        if (addresses == null) {
            return;
        }
        if (held) {
            send(instance, null, addresses, item);
        } else if (claimed != null && !claimed.equals(retainedAddress(addresses))) {
            move(instance, null, item);
            RowContent current =
                    requireNonNull(draft.member()).current(draft.values().get(), around.nowMicros());
            send(instance, current, addresses, item);
        } else if (heartbeat != null) {
            item.send(heartbeat, addresses);
        }
    }

    private void send(String instance, @Nullable RowContent row, Map<String, String> addresses, Item item)
            throws IOException {
        List<RowContent> released = release(instance, item);
        if (retains && ((row != null && !row.historical()) || released.stream().anyMatch(each -> !each.historical()))) {
            move(instance, retainedAddress(addresses), item);
        }
        if (!released.isEmpty()) {
            LOG.info(
                    "Released {} held rows of {} in the subscription {}",
                    released.size(),
                    instance,
                    addresser.subscription().name());
            released.forEach(each -> item.send(each, addresses));
        }
        if (row != null) {
            item.send(row, addresses);
        }
    }

    private List<RowContent> release(String instance, Item item) throws IOException {
        int count = holds.countOf(instance);
        if (count == 0) {
            return List.of();
        }
        item.resumable = false;
        item.makeRoom(count);
        return holds.release(instance, item.effects);
    }

    private void hold(RowContent row, UnresolvedTokenException cause, Item item) throws IOException {
        item.resumable = false;
        if (holds.countOf(row.instance()) == 0) {
            warnings.accept(cause.getMessage() + " for " + row.instance() + ", so its rows are held.");
        }
        holds.add(row, holdCap.getAsInt(), item.effects)
                .ifPresent(oldest -> item.refuse(
                        oldest, cause.getMessage() + " for " + row.instance() + ", and no more rows can be held"));
    }

    private void leave(String instance, Item item) throws IOException {
        move(instance, null, item);
        for (RowContent row : release(instance, item)) {
            item.refuse(row, "It was held for a token's value, and the subscription no longer has " + instance);
        }
    }

    private void move(String instance, @Nullable String address, Item item) {
        String before = claims.addressOf(instance);
        if (!Objects.equals(before, address)) {
            claims.move(instance, address);
            if (before != null) {
                remove(RowContent.removal(instance, around.nowMicros(), before), item);
            }
        }
    }

    /** An address that another instance uses is not cleared. */
    private void remove(RowContent removal, Item item) {
        String address = removal.removedAddress();
        if (removalKey != null && !claims.isUsed(address)) {
            item.send(removal, Map.of(removalKey, address));
        }
        item.effects.add(() -> claims.clear(removal.instance(), address));
    }

    /** Whether the row is a Sparkplug command that must not leave, or no longer. Every lane asks, just before sending. */
    boolean withholds(RowContent row) {
        return row.kind() == RowKind.RAW
                && SparkplugTopics.isCommand(row.instance())
                && !around.hub().ingest().forwardsSparkplugCommand(row.payload(), row.timeMicros());
    }
}
