package io.tagwell.engine.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.payload.RefusedPayloadException;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.store.binary.BinaryReader;
import java.util.Arrays;
import java.util.Set;

/** Which Sparkplug commands REST, sources and plugins may pass on. Between the broker's clients, their rights decide. */
final class SparkplugCommands {
    private static final byte[] REBIRTH = "Node Control/Rebirth".getBytes(UTF_8);

    /** A command that has waited longer than this is part of a backlog. */
    private static final long FRESH_MICROS = 2_000_000;

    // Protobuf tags, each a field's number and its wire type.
    private static final int METRIC = 2 << 3 | 2;
    private static final int UUID = 4 << 3 | 2;
    private static final int NAME = 1 << 3 | 2;
    private static final Set<Integer> PAYLOAD_NUMBERS = Set.of(1 << 3, 3 << 3);
    /** The time, the type, three flags and the boolean value. Not the alias, which could address anything. */
    private static final Set<Integer> METRIC_NUMBERS = Set.of(3 << 3, 4 << 3, 5 << 3, 6 << 3, 7 << 3, 14 << 3);

    private SparkplugCommands() {}

    static void check(Origin origin, Message message, boolean allowed) throws RefusedPayloadException {
        if (origin.kind() == Origin.Kind.DEVICE || !SparkplugTopics.isCommand(message.topic())) {
            return;
        }
        if (message.retained()) {
            throw new RefusedPayloadException(
                    "A Sparkplug command is never retained, nor passed on from a broker that retained it");
        }
        if (!allowed && !asksOnlyForRebirth(message.payload())) {
            throw new RefusedPayloadException(
                    "Sparkplug commands move machines, and are not passed on until Sparkplug:AllowCommands is true");
        }
    }

    static boolean forwards(byte[] payload, long ageMicros, boolean allowed) {
        return Math.abs(ageMicros) < FRESH_MICROS && (allowed || asksOnlyForRebirth(payload));
    }

    private static boolean asksOnlyForRebirth(byte[] payload) {
        BinaryReader in = new BinaryReader(payload);
        boolean asks = false;
        try {
            while (in.remaining() > 0) {
                int tag = in.smallVarint();
                if (PAYLOAD_NUMBERS.contains(tag)) {
                    in.varint();
                } else if (tag == UUID) {
                    in.bytes();
                } else if (tag == METRIC && isRebirth(new BinaryReader(in.bytes()))) {
                    asks = true;
                } else {
                    return false;
                }
            }
            return asks;
        } catch (RuntimeException malformed) {
            return false;
        }
    }

    private static boolean isRebirth(BinaryReader metric) {
        boolean named = false;
        while (metric.remaining() > 0) {
            int tag = metric.smallVarint();
            if (METRIC_NUMBERS.contains(tag)) {
                metric.varint();
            } else if (tag == NAME && Arrays.equals(metric.bytes(), REBIRTH)) {
                named = true;
            } else {
                return false;
            }
        }
        return named;
    }
}
