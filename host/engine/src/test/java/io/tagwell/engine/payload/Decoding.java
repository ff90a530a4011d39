package io.tagwell.engine.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One topic's decoding, for tests. Payloads are written with ' for ". */
final class Decoding implements DecodeContext {
    static final String TOPIC = "plant/oven";
    static final long T0 = 1_780_000_000_000_000L;
    static final long ARRIVAL = T0 + 60_000_000;

    final List<String> notices = new ArrayList<>();
    final Set<String> numberFields = new HashSet<>();
    DecoderRule rule = DecoderRule.guessing(null);
    long arrival = ARRIVAL;

    static DecoderRule format(String format) {
        return new DecoderRule(TopicFilter.parse("plant/#"), format, null, null, null, false, null);
    }

    static DecoderRule timeField(String path) {
        return new DecoderRule(TopicFilter.parse("#"), DecoderRule.AUTO, path, null, null, false, null);
    }

    static DecoderRule tagList(DecoderRule.TagList paths, boolean topicFromId) {
        return new DecoderRule(TopicFilter.parse("#"), DecoderRule.AUTO, null, null, paths, topicFromId, null);
    }

    static Reading untimed(String field, Value value) {
        return untimed(field, value, Quality.GOOD);
    }

    static Reading untimed(String field, Value value, int quality) {
        return new Reading(TOPIC, field, Reading.ON_ARRIVAL, value, quality);
    }

    static Reading timed(String field, long millisAfterT0, Value value, int quality) {
        return new Reading(TOPIC, field, T0 + millisAfterT0 * 1000, value, quality);
    }

    static Value json(String text) {
        return Value.ofJson(text.replace('\'', '"'));
    }

    List<Reading> of(String payload) throws RefusedPayloadException {
        return of(payload.replace('\'', '"').getBytes(UTF_8));
    }

    List<Reading> of(byte[] payload) throws RefusedPayloadException {
        List<Reading> readings = PayloadDecoder.decode(TOPIC, payload, arrival, rule, this);
        readings.stream()
                .filter(reading -> reading.value().isNumber())
                .forEach(reading -> numberFields.add(reading.field()));
        return readings;
    }

    @Override
    public boolean hasHeldNumber(String field) {
        return numberFields.contains(field);
    }

    @Override
    public void notice(String message) {
        notices.add(message);
    }
}
