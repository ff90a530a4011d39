package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Spread;
import java.util.ArrayList;
import java.util.List;

/** The rates of one contest, as the tables and the chart show them. */
record Race(String work, String unit, List<Entry> tagwell, List<Entry> peers) {
    /** @param aim how many times its rate Tagwell is meant to reach, or 0 for no aim */
    record Entry(String name, String durability, double aim, Spread fast, Spread slow, Spread cpu) {
        Spread on(Disk disk) {
            return disk == Disk.FAST ? fast : slow;
        }
    }

    /** Tagwell as the peers are set up. */
    Entry ours() {
        return tagwell.get(0);
    }

    List<Entry> entries() {
        List<Entry> all = new ArrayList<>(tagwell);
        all.addAll(peers);
        return all;
    }

    double timesThatOf(Entry peer, Disk disk) {
        return ours().on(disk).median() / peer.on(disk).median();
    }

    /** Those that have been run. */
    static List<Race> all(Results results) {
        List<Race> races = new ArrayList<>();
        if (results.has(BrokerContest.NAME)) {
            races.add(broker(results, BrokerContest.NAME));
        }
        if (results.has(PostgresContest.NAME)) {
            races.add(postgres(results, PostgresContest.NAME));
        }
        if (results.has(HistoryContest.NAME)) {
            races.add(history(results, HistoryContest.NAME));
        }
        return races;
    }

    private static Race broker(Results results, String contest) {
        String faster = results.of(contest, BrokerContest.MOSQUITTO).median()
                        >= results.of(contest, BrokerContest.MOSQUITTO_NO_DELAY).median()
                ? BrokerContest.MOSQUITTO
                : BrokerContest.MOSQUITTO_NO_DELAY;
        return new Race(
                "QoS 1, 8 publishers and 1 subscriber",
                "messages",
                List.of(entry(results, contest, Report.TAGWELL, "Syncs first; keeps history too", 0)),
                List.of(entry(results, contest, faster, "Stores nothing: `persistence false`", 1.5)));
    }

    private static Race postgres(Results results, String contest) {
        return new Race(
                "MQTT into PostgreSQL",
                "rows",
                List.of(entry(results, contest, Report.TAGWELL, "Syncs first; `ExactlyOnce`; keeps history too", 0)),
                List.of(entry(results, contest, PostgresContest.NODE_RED, "In memory until PostgreSQL commits", 3)));
    }

    private static Race history(Results results, String contest) {
        return new Race(
                "Batches into history",
                "samples",
                List.of(
                        entry(results, contest, Report.TAGWELL, "Syncs first", 0),
                        entry(results, contest, HistoryContest.UNBATCHED, "Syncs first", 0)),
                List.of(
                        entry(results, contest, HistoryContest.INFLUX, "Syncs first: its default", 4),
                        entry(results, contest, HistoryContest.QUEST, "Syncs first: `cairo.commit.mode=sync`", 0)));
    }

    /** What never syncs is as fast on either disk. */
    private static Entry entry(Results results, String contest, String name, String durability, double aim) {
        String slow = results.has(contest, Disk.SLOW.of(name)) ? Disk.SLOW.of(name) : name;
        return new Entry(
                name,
                durability,
                aim,
                results.of(contest, name),
                results.of(contest, slow),
                results.of(contest, name + Run.CPU));
    }
}
