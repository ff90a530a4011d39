package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.Origin;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one connection's PUBLISH and PUBREL packets, and answers each once its fate is on disk. */
final class Intake {
    private static final int PACKET_OVERHEAD_BYTES = 200;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Context context;
    private final Connection connection;
    private final Replies replies;
    private final RateLimit rate;
    private final Origin origin;
    private final boolean saved;
    private final boolean v5;
    private final HubSettings.BrokerLimits promised;
    private final Aliases aliases;

    /** The QoS 2 packet ids that are taken, ahead of the journal. */
    private final Receipts received;

    /** Those of them that count against this connection's Receive Maximum. */
    private final Set<Integer> unreleased = new HashSet<>(0);

    private Inlet inlet;
    private boolean inletFailed;
    private int unacknowledged;

    Intake(Context context, Connection connection, Replies replies, RateLimit rate, Session session, Aliases aliases) {
        this.aliases = aliases;
        this.context = context;
        this.connection = connection;
        this.replies = replies;
        this.rate = rate;
        origin = new Origin(Origin.Kind.DEVICE, session.clientId);
        saved = session.isSaved();
        v5 = connection.protocol() == Protocol.V5;
        promised = context.limits();
        received = session.received.copy();
        inlet = context.storage.inlet(origin);
    }

    void publish(ClientPacket.Publish packet) {
        Message sent = withTopic(packet);
        if (sent == null) {
            return;
        }
        int qos = sent.qos().level();
        String topic = connection.rights().storedTopic(sent.topic());
        if (qos == 2 && !received.take(packet.packetId(), topic == null ? sent.topic() : topic, sent.payload())) {
            repeat(packet.packetId());
            return;
        }
        if (qos == 1) {
            unacknowledged++;
        } else if (qos == 2) {
            unreleased.add(packet.packetId());
        }
        if (v5 && unacknowledged + unreleased.size() > promised.receiveMaximum()) {
            connection.violate(
                    BrokerCounter.RECEIVE_MAXIMUM,
                    Reason.RECEIVE_MAXIMUM_EXCEEDED,
                    "It has more messages unacknowledged than Broker:Limits:ReceiveMaximum, "
                            + promised.receiveMaximum());
            return;
        }
        // Only with nothing left of the failed run, or a message could be stored ahead of one that is to be sent again.
        if (inletFailed && replies.isEmpty()) {
            inlet = context.storage.inlet(origin);
            inletFailed = false;
        }
        store(sent, topic, packet);
    }

    /** @param topic as it is stored, or null if the client may not publish there */
    private void store(Message sent, @Nullable String topic, ClientPacket.Publish packet) {
        String pastRate = rate.take(sent.payload().length, context.limits(), context.clock);
        String pastLimit = context.pastTopicLimit(sent.topic());
        if (pastRate != null) {
            if (!v5 && sent.qos() != Qos.AT_MOST_ONCE) {
                connection.stopTaking();
            }
            refuse(sent, packet, Reason.QUOTA_EXCEEDED, pastRate);
        } else if (pastLimit != null) {
            refuse(sent, packet, Reason.TOPIC_NAME_INVALID, pastLimit);
        } else if (topic == null) {
            refuse(sent, packet, Reason.NOT_AUTHORIZED, "The client may not publish to this topic");
        } else {
            Message message =
                    topic.equals(sent.topic()) ? sent : new Message(topic, sent.payload(), sent.qos(), sent.retained());
            Envelope envelope = saved && sent.qos() == Qos.EXACTLY_ONCE
                    ? packet.envelope().withPacketId(packet.packetId())
                    : packet.envelope();
            if (context.decoding.takes(message)) {
                decodeAside(message, envelope, sent, packet);
            } else {
                inlet.accept(message, envelope, reply(sent, packet, Reason.PAYLOAD_FORMAT_INVALID));
            }
        }
    }

    /** If the connection ends meanwhile the message is not stored, so it cannot follow its will or its own repeat. */
    private void decodeAside(Message message, Envelope envelope, Message sent, ClientPacket.Publish packet) {
        connection.suspend();
        context.decoding.start(
                inlet,
                message,
                envelope,
                decoded -> connection.resume(() -> decoded.accept(reply(sent, packet, Reason.PAYLOAD_FORMAT_INVALID))));
    }

    private void refuse(Message sent, ClientPacket.Publish packet, Reason reason, String text) {
        inlet.refuse(sent, sent.payload().length, text, reply(sent, packet, reason));
    }

    /** Null if the packet has ended the connection. */
    private @Nullable Message withTopic(ClientPacket.Publish packet) {
        Message message = packet.message();
        int alias = packet.alias();
        if (alias == 0 || alias > aliases.maxIncoming()) {
            connection.violate(
                    BrokerCounter.PROTOCOL_ERROR,
                    Reason.TOPIC_ALIAS_INVALID,
                    aliases.maxIncoming() == 0
                            ? "The connection was offered no topic aliases"
                            : "A topic alias must be from 1 to " + aliases.maxIncoming());
            return null;
        }
        if (!message.topic().isEmpty()) {
            if (alias != ClientPacket.ABSENT && !aliases.define(alias, message.topic())) {
                connection.violate(
                        BrokerCounter.NO_ROOM_FOR_ALIAS, Reason.QUOTA_EXCEEDED, context.aliasMemory.shortage());
                return null;
            }
            return message;
        }
        String topic = aliases.topicOf(alias);
        if (topic == null) {
            connection.violate(
                    BrokerCounter.PROTOCOL_ERROR,
                    Reason.PROTOCOL_ERROR,
                    "A PUBLISH has no topic, and no alias that stands for one");
            return null;
        }
        return new Message(topic, message.payload(), message.qos(), message.retained());
    }

    private Outcome reply(Message sent, ClientPacket.Publish packet, Reason ifRefused) {
        int bytes = PACKET_OVERHEAD_BYTES
                + sent.topic().length()
                + sent.payload().length
                + packet.envelope().properties().length;
        return replies.new Reply(bytes) {
            @Override
            void answer(@Nullable String refused, @Nullable IOException failed) {
                if (failed != null) {
                    notStored(sent, packet.packetId(), String.valueOf(failed.getMessage()));
                } else if (refused != null) {
                    notTaken(sent, packet.packetId(), ifRefused, refused);
                } else {
                    context.count(BrokerCounter.RECEIVED, 1);
                    acknowledge(sent, packet.packetId(), Reason.SUCCESS, "");
                }
            }
        };
    }

    private void notStored(Message sent, int packetId, String cause) {
        inletFailed = true;
        context.report(
                BrokerCounter.STORE_UNAVAILABLE,
                "A message of " + Context.quoted(origin.id()) + " is not stored: " + cause);
        // The cause names files and destinations, which is not for devices.
        String text = "The hub cannot store messages just now";
        // A failed record may yet be there after a crash, so a saved session must not be told that its id is free.
        boolean inDoubt = saved && sent.qos() == Qos.EXACTLY_ONCE;
        if (sent.qos() != Qos.AT_MOST_ONCE && (!v5 || inDoubt)) {
            connection.close(Reason.UNSPECIFIED_ERROR, text);
        } else {
            acknowledge(sent, packetId, Reason.UNSPECIFIED_ERROR, text);
        }
    }

    private void notTaken(Message sent, int packetId, Reason reason, String text) {
        BrokerCounter counter = switch (reason) {
            case QUOTA_EXCEEDED -> BrokerCounter.RATE_LIMIT;
            case NOT_AUTHORIZED -> BrokerCounter.PUBLISH_PERMISSION;
            default -> BrokerCounter.PUBLISH_INVALID;
        };
        context.report(
                counter,
                "A message of " + Context.quoted(origin.id()) + " on " + Context.quoted(sent.topic()) + " is refused: "
                        + text);
        tell(sent.topic(), reason, text);
        if (!v5 && reason == Reason.QUOTA_EXCEEDED && sent.qos() != Qos.AT_MOST_ONCE) {
            connection.close(reason, text);
        } else {
            acknowledge(sent, packetId, reason, text);
        }
    }

    /** Publishes a refusal on the client's own {@code _errors} topic. */
    private void tell(String topic, Reason reason, String text) {
        String errors = connection.rights().errorsTopic();
        if (errors != null) {
            byte[] payload = JSON.createObjectNode()
                    .put("topic", topic)
                    .put("code", reason.code())
                    .put("reason", text)
                    .toString()
                    .getBytes(UTF_8);
            context.recorder
                    .inlet()
                    .accept(new Message(errors, payload, Qos.AT_LEAST_ONCE, false), context.recorder.unheard());
        }
    }

    private void acknowledge(Message sent, int packetId, Reason reason, String text) {
        if (sent.qos() == Qos.AT_LEAST_ONCE) {
            unacknowledged--;
            connection.sender().answer(Step.PUBACK, packetId, reason, text);
        } else if (sent.qos() == Qos.EXACTLY_ONCE) {
            if (v5 && reason.isFailure()) {
                received.release(packetId);
                unreleased.remove(packetId);
            }
            connection.sender().answer(Step.PUBREC, packetId, reason, text);
        }
    }

    /** A QoS 2 message has come again. Its answer waits its turn, behind that of the first if it is still due. */
    private void repeat(int packetId) {
        replies.new Reply(PACKET_OVERHEAD_BYTES) {
            @Override
            void answer(@Nullable String refused, @Nullable IOException failed) {
                boolean taken = received.has(packetId);
                connection
                        .sender()
                        .answer(Step.PUBREC, packetId, taken || !v5 ? Reason.SUCCESS : Reason.UNSPECIFIED_ERROR, "");
            }
        }.stored();
    }

    /** PUBCOMP lets the client use the id again, so a saved session's must be free on disk first. */
    void release(int packetId) {
        boolean known = received.release(packetId);
        unreleased.remove(packetId);
        Outcome reply = replies.new Reply(PACKET_OVERHEAD_BYTES) {
            @Override
            void answer(@Nullable String refused, @Nullable IOException failed) {
                if (failed != null) {
                    connection.closeForStorage();
                } else {
                    connection
                            .sender()
                            .answer(
                                    Step.PUBCOMP,
                                    packetId,
                                    known ? Reason.SUCCESS : Reason.PACKET_IDENTIFIER_NOT_FOUND,
                                    "");
                }
            }
        };
        if (saved && known) {
            context.recorder
                    .inlet()
                    .change(Recorder.record(new Change.Released(origin.id(), connection.token(), packetId)), reply);
        } else {
            reply.stored();
        }
    }

    void oversized(ClientPacket.Oversized packet) {
        String text = "The packet is past Broker:Limits:MaxPacketBytes, " + promised.maxPacketBytes();
        connection.stopTaking();
        inlet.refuse(
                new Message(packet.topic(), packet.start(), Qos.AT_MOST_ONCE, false),
                packet.packetBytes(),
                text,
                replies.new Reply(PACKET_OVERHEAD_BYTES) {
                    @Override
                    void answer(@Nullable String refused, @Nullable IOException failed) {
                        tell(packet.topic(), Reason.PACKET_TOO_LARGE, text);
                        connection.violate(BrokerCounter.PACKET_TOO_LARGE, Reason.PACKET_TOO_LARGE, text);
                    }
                });
    }
}
