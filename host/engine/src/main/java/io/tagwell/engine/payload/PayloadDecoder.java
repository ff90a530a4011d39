package io.tagwell.engine.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns a payload into readings by the built-in rules, which docs/payloads.md describes. Any thread may call it. */
public final class PayloadDecoder {
    /** The field of a payload that names none. */
    static final String BARE_FIELD = "value";

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private PayloadDecoder() {}

    /**
     * The payload's readings, in its order. There are none under the format {@code None} or a plugin's. A refused
     * payload gives no notices.
     */
    public static List<Reading> decode(
            String topic, byte[] payload, long arrivalMicros, DecoderRule rule, DecodeContext context)
            throws RefusedPayloadException {
        if (payload.length > Message.MAX_PAYLOAD_BYTES) {
            throw Limits.messageTooLarge(payload.length);
        }
        boolean guessing = rule.format().equals(DecoderRule.AUTO);
        boolean json = rule.format().equals(DecoderRule.JSON);
        if (!guessing && !json && !rule.format().equals(DecoderRule.TEXT)) {
            return List.of();
        }
        ByteBuffer content = withoutPadding(payload);
        if (!content.hasRemaining()) {
            return List.of();
        }
        CharBuffer text;
        try {
            text = UTF_8.newDecoder().decode(content);
        } catch (CharacterCodingException notText) {
            if (guessing) {
                return bare(topic, Value.ofBytes(payload));
            }
            throw notItsFormat(rule, "it is not UTF-8");
        }
        if (json || (guessing && JsonText.mayBeJson(text))) {
            try {
                return decodeJson(topic, text, arrivalMicros, rule, context);
            } catch (JsonParseException notJson) {
                if (json) {
                    JsonLocation at = notJson.getLocation();
                    throw notItsFormat(
                            rule, "it is not JSON near line " + at.getLineNr() + ", column " + at.getColumnNr());
                }
            }
        }
        return bare(topic, Value.of(text.toString()));
    }

    private static List<Reading> decodeJson(
            String topic, CharBuffer text, long arrivalMicros, DecoderRule rule, DecodeContext context)
            throws JsonParseException, RefusedPayloadException {
        Timing timing = new Timing(rule, arrivalMicros, context);
        List<Leaf> leaves;
        try {
            leaves = JsonWalker.leaves(topic, text, rule, timing);
        } catch (JsonParseException e) {
            // Only a payload that the parser refuses pays for a second pass.
            CharBuffer respelt = JsonText.respell(text).orElseThrow(() -> e);
            timing.forget();
            leaves = JsonWalker.leaves(topic, respelt, rule, timing);
        }
        if (leaves.size() > Limits.MAX_SAMPLES) {
            throw Limits.tooManySamples();
        }
        List<Reading> readings = new ArrayList<>(leaves.size());
        for (Leaf leaf : leaves) {
            readings.add(leaf.toReading(topic));
        }
        timing.report();
        Reading clash = Clashes.first(readings);
        if (clash != null) {
            context.notice("One message gave the field '" + clash.field() + "' different values for the same time."
                    + " All are kept. If they belong to different tags or times, set TagList or TimeField for this"
                    + " topic in Ingest:Decoders.");
        }
        return readings;
    }

    private static ByteBuffer withoutPadding(byte[] payload) {
        int from = 0;
        int to = payload.length;
        while (to > from && isPadding(payload[to - 1])) {
            to--;
        }
        while (from < to) {
            if (isPadding(payload[from])) {
                from++;
            } else if (to - from >= BYTE_ORDER_MARK.length
                    && Arrays.equals(
                            payload, from, from + BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)) {
                from += BYTE_ORDER_MARK.length;
            } else {
                break;
            }
        }
        return ByteBuffer.wrap(payload, from, to - from);
    }

    private static boolean isPadding(byte next) {
        return next == 0 || JsonText.isSpace((char) next);
    }

    private static List<Reading> bare(String topic, Value value) {
        return List.of(new Reading(topic, BARE_FIELD, Reading.ON_ARRIVAL, value, Quality.GOOD));
    }

    private static RefusedPayloadException notItsFormat(DecoderRule rule, String cause) {
        return new RefusedPayloadException(
                "Ingest:Decoders gives " + rule.filter() + " the Format " + rule.format() + ", but " + cause);
    }
}
