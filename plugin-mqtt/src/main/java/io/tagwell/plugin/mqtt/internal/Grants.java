package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.UnavailableException;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.ReasonCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a broker answered to some filters, in their order. */
record Grants(Map<SourceFilter, ReasonCode> answers) {
    static Grants request(MqttConnection connection, List<SourceFilter> filters)
            throws UnavailableException, InterruptedException {
        List<CompletableFuture<ReasonCode>> pending = filters.stream()
                .map(filter -> connection.subscribe(filter.text(), filter.qos()))
                .toList();
        Map<SourceFilter, ReasonCode> answers = new LinkedHashMap<>();
        for (int i = 0; i < filters.size(); i++) {
            SourceFilter filter = filters.get(i);
            answers.put(filter, connection.await(pending.get(i), "the filter '" + filter.text() + "'"));
        }
        return new Grants(answers);
    }

    /** Names each filter that was refused, if any was. */
    Optional<String> refusal() {
        return answers.entrySet().stream()
                .filter(answer -> answer.getValue().refused())
                .map(answer -> "'" + answer.getKey().text() + "' (" + answer.getValue() + ")")
                .reduce((first, second) -> first + " and " + second)
                .map(filters -> "The broker refused the filter " + filters);
    }
}
