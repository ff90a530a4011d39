package io.tagwell.plugin.snowflake.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What each offset token of one channel stands for. Not thread-safe.
 *
 * <p>A channel has one offset, but carries several lanes, whose positions cannot be compared. So a token is only a random
 * name for an append, and is written here, to disk, before it is sent. The committed token then tells how far every lane
 * has come. One that is not here, left by another program or another life of this hub, tells nothing and skips nothing.
 */
final class Ledger {
    private static final String VERSION = "1";
    /** A lane is needed only until the hub has saved its own cursor, which it does within seconds. */
    private static final int MAX_LANES = 256;

    private record Append(String token, String lane, Position last) {}

    private final PluginState state;
    private final String key;
    /** The last committed append of each lane, the most recent last. */
    private final Map<String, Append> committed = new LinkedHashMap<>();

    private final Deque<Append> pending = new ArrayDeque<>();

    /** @param offset what the channel had committed when it was opened, which discarded everything after it */
    Ledger(PluginState state, ChannelId channel, String offset) throws IOException, SetupException {
        this.state = state;
        key = "channel/" + UUID.nameUUIDFromBytes(channel.path().getBytes(UTF_8));
        List<String> lines = state.get(key)
                .map(bytes -> new String(bytes, UTF_8))
                .orElse(VERSION)
                .lines()
                .toList();
        if (!lines.get(0).equals(VERSION)) {
            throw new SetupException("The offsets of " + channel + " were stored by a later version of this plugin");
        }
        for (String line : lines.subList(1, lines.size())) {
            String[] words = line.split(" ");
            Append append =
                    new Append(words[1], words[2], Position.parse(words[3]).orElseThrow());
            if (words[0].equals("committed")) {
                committed.put(append.lane(), append);
            } else {
                pending.add(append);
            }
        }
        commitThrough(offset);
        pending.clear();
    }

    /** Positions of another epoch are of another history, and say nothing about this row. */
    boolean hasCommitted(Lane lane, Position position) {
        Append last = committed.get(lane.id());
        return last != null && last.last().epoch() == position.epoch() && position.compareTo(last.last()) <= 0;
    }

    /** Gives the token for an append, once it is on disk. */
    String begin(Lane lane, Position last) throws IOException {
        Append append = new Append("tagwell-" + UUID.randomUUID(), lane.id(), last);
        pending.add(append);
        StringBuilder text = new StringBuilder(VERSION);
        committed.values().forEach(each -> write(text, "committed", each));
        pending.forEach(each -> write(text, "pending", each));
        state.put(key, text.toString().getBytes(UTF_8));
        return append.token();
    }

    private static void write(StringBuilder text, String standing, Append append) {
        text.append('\n')
                .append(String.join(
                        " ",
                        standing,
                        append.token(),
                        append.lane(),
                        append.last().toString()));
    }

    /** Appends commit in order, so this one's token vouches for all before it. */
    void commitThrough(String token) {
        while (isPending(token)) {
            Append append = pending.remove();
            committed.remove(append.lane());
            committed.put(append.lane(), append);
            if (committed.size() > MAX_LANES) {
                committed.remove(committed.keySet().iterator().next());
            }
        }
    }

    boolean isPending(String token) {
        return pending.stream().anyMatch(append -> append.token().equals(token));
    }
}
