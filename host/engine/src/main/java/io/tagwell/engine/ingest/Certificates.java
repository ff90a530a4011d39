package io.tagwell.engine.ingest;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.SparkplugTopics;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import java.util.List;

/** The built-in broker is Sparkplug-aware: it retains the latest birth of each node and device. */
final class Certificates {
    private static final Origin BROKER = new Origin(Origin.Kind.BROKER, "");

    private Certificates() {}

    /** Adds the retained copy, if the message is a birth. */
    static void add(Message message, SeriesDictionary dictionary, long now, List<JournalRecord> records) {
        String name = SparkplugTopics.certificateOf(message.topic());
        if (name != null) {
            Topic topic = dictionary.obtainTopic(name);
            records.add(record(
                    topic == null ? 0 : topic.id(), new Message(name, message.payload(), message.qos(), true), now));
        }
    }

    /** Adds what clears the copies of a node with its devices, or of one device. */
    static void withdraw(String device, SeriesDictionary dictionary, long now, List<JournalRecord> records) {
        dictionary
                .topics(SparkplugTopics.certificatesOf(device), "")
                .forEach(topic -> records.add(
                        record(topic.id(), new Message(topic.name(), new byte[0], Qos.AT_MOST_ONCE, true), now)));
    }

    private static StoredMessage record(int topicId, Message certificate, long now) {
        return new StoredMessage(topicId, certificate, BROKER, now, "", Samples.NONE, Envelope.NONE);
    }
}
