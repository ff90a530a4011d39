package io.tagwell.broker.session;

import io.tagwell.engine.routing.FilterIndex;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's subscriptions. */
final class Subscriptions {
    /** Fewer are quicker to try one by one. */
    private static final int INDEXED_FROM = 8;

    private final Map<String, Subscription> byText = new LinkedHashMap<>(2);
    private final MemoryPool.Share memory;
    private @Nullable FilterIndex<Subscription> index;

    Subscriptions(MemoryPool pool) {
        memory = pool.share();
    }

    /** How to send a message that one or more subscriptions match. */
    record Terms(int qos, boolean retain, int[] identifiers) {
        private static final int[] NO_IDENTIFIERS = {};

        static Terms of(Subscription subscription, Publication message, boolean fromRetained) {
            Subscription.Options options = subscription.options();
            return new Terms(
                    Math.min(options.qos(), fromRetained ? message.retainedQos() : message.qos()),
                    fromRetained || (options.retainAsPublished() && message.retain()),
                    options.identifier() == 0 ? NO_IDENTIFIERS : new int[] {options.identifier()});
        }

        Terms and(Terms other) {
            int[] both = IntStream.concat(IntStream.of(identifiers), IntStream.of(other.identifiers))
                    .toArray();
            return new Terms(Math.max(qos, other.qos), retain || other.retain, both);
        }

        void write(BinaryWriter out) {
            out.u8(qos).flag(retain).varint(identifiers.length);
            for (int identifier : identifiers) {
                out.varint(identifier);
            }
        }

        static Terms read(BinaryReader in) {
            return new Terms(
                    in.u8(),
                    in.flag(),
                    Changes.readAll(in, BinaryReader::smallVarint).stream()
                            .mapToInt(id -> id)
                            .toArray());
        }
    }

    @Nullable
    Subscription get(String text) {
        return byText.get(text);
    }

    Collection<Subscription> all() {
        return byText.values();
    }

    /** Those that are not shared. */
    Stream<Subscription> own() {
        return byText.values().stream().filter(subscription -> !subscription.isShared());
    }

    void put(Subscription subscription) {
        remove(subscription.text());
        byText.put(subscription.text(), subscription);
        memory.add(Subscription.bytesOf(subscription.text()));
        if (index != null) {
            index.add(subscription.filter(), subscription);
        } else if (byText.size() >= INDEXED_FROM) {
            FilterIndex<Subscription> built = new FilterIndex<>();
            byText.values().forEach(each -> built.add(each.filter(), each));
            index = built;
        }
    }

    @Nullable
    Subscription remove(String text) {
        Subscription removed = byText.remove(text);
        if (removed != null) {
            memory.add(-Subscription.bytesOf(text));
        }
        if (removed != null && index != null) {
            index.remove(removed.filter(), removed);
        }
        return removed;
    }

    /** Their session has ended. */
    void close() {
        memory.release();
    }

    /** Overlapping subscriptions get one copy, at the highest of their QoS. Null if none wants the message. */
    @Nullable
    Terms termsFor(Publication message, String clientId) {
        Terms terms = null;
        for (Subscription each : index == null ? byText.values() : index.match(message.topic())) {
            boolean wanted = each.since() < message.sequence()
                    && !each.isShared()
                    && !(each.options().noLocal() && message.publisher().equals(clientId))
                    && each.matches(message.topic());
            if (wanted) {
                Terms own = Terms.of(each, message, false);
                terms = terms == null ? own : terms.and(own);
            }
        }
        return terms;
    }
}
