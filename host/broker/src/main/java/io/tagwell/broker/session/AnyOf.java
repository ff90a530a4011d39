package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.routing.FilterIndex;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Whether any of some filters matches a topic. Many are indexed, at the first question. Thread-safe. */
final class AnyOf implements Predicate<String> {
    private static final int INDEXED_FROM = 8;

    private final List<TopicFilter> filters;
    private @Nullable FilterIndex<TopicFilter> index;

    AnyOf(List<TopicFilter> filters) {
        this.filters = filters;
    }

    @Override
    public boolean test(String topic) {
        if (filters.size() >= INDEXED_FROM) {
            return !index().match(topic).isEmpty();
        }
        for (TopicFilter filter : filters) {
            if (filter.matches(topic)) {
                return true;
            }
        }
        return false;
    }

    private synchronized FilterIndex<TopicFilter> index() {
        if (index == null) {
            FilterIndex<TopicFilter> built = new FilterIndex<>();
            filters.forEach(filter -> built.add(filter, filter));
            index = built;
        }
        return index;
    }
}
