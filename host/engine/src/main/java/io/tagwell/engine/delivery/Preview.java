package io.tagwell.engine.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.JsonRows;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription would send for the current values.
 *
 * @param error what the model lacks of what it names
 * @param instances how many it has, of which {@code rows} shows the first
 */
public record Preview(
        String subscription, @Nullable String error, List<String> warnings, int instances, List<Entry> rows) {
    /**
     * One instance's row.
     *
     * @param addresses by the key of their template
     * @param held why it would wait for an address
     * @param json null where each message's own bytes would be sent
     */
    public record Entry(
            String instance,
            Map<String, String> addresses,
            @Nullable String held,
            @Nullable String json) {}

    static Preview of(HubServices hub, BoundSubscription subscription, int limit) throws IOException {
        Set<String> warnings = new LinkedHashSet<>();
        Scope scope = new Scopes(hub.models(), hub.dictionary(), subscription.selection(), warnings::add).today();
        subscription.templates().values().forEach(template -> warnings.addAll(scope.warnings(template)));
        List<Member> members = scope.members(
                scope.knownTopics(hub.dictionary()).map(Topic::name).toList());
        Instant now = hub.clock().instant();
        List<Entry> rows = new ArrayList<>();
        for (Member member : members.subList(0, Math.min(limit, members.size()))) {
            String topic = member.topic();
            Cells values =
                    CurrentRows.cells(topic == null ? null : hub.dictionary().topic(topic), Long.MAX_VALUE);
            RowContent row = subscription.raw() ? null : member.birth(values, Micros.of(now));
            String json = row == null ? null : text(row, subscription.includeWatermarks(), now);
            try {
                rows.add(new Entry(
                        member.uri(),
                        subscription.addresses(member.subject(values), TokenTemplate.Listener.NONE),
                        null,
                        json));
            } catch (UnresolvedTokenException e) {
                rows.add(new Entry(member.uri(), Map.of(), e.getMessage(), json));
            }
        }
        return new Preview(subscription.name(), scope.fault(), List.copyOf(warnings), members.size(), rows);
    }

    private static String text(RowContent row, boolean watermarked, Instant now) {
        return new String(row.kind() == RowKind.VALUES ? JsonRows.of(row, watermarked, now) : row.payload(), UTF_8);
    }
}
