package io.tagwell.broker.session;

import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.broker.packet.Sizes;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.broker.BrokerCounter;

/** Puts packets on one connection, within what its client has said it can take. */
final class Sender {
    private static final byte[] NO_TOPIC = {};
    private static final int MAX_TEXT_CHARS = 250;

    /** A packet with the longest reason string is smaller than this. */
    private static final int ROOM_FOR_TEXT = 1024;

    private final Context context;
    private final Link link;
    private final Connection connection;
    private final Protocol protocol;
    private final ClientPacket.Wishes wishes;
    private final Aliases aliases;

    /** SUBACKs that have taken effect and not left, which no message may overtake. */
    private int overdueAnswers;

    Sender(Context context, Link link, Connection connection, ClientPacket.Connect connect, Aliases aliases) {
        this.aliases = aliases;
        this.context = context;
        this.link = link;
        this.connection = connection;
        protocol = connect.protocol();
        wishes = connect.wishes();
    }

    boolean isReady() {
        return overdueAnswers == 0 && link.isWritable();
    }

    void holdForAnswer(int more) {
        overdueAnswers += more;
    }

    /** False if this client is not to have the message. */
    boolean deliver(Publication message, Flight flight) {
        if (!connection.mayReceive(message.topic())) {
            return false;
        }
        Integer known = aliases.known(message.topic());
        int next = aliases.next();
        ServerPacket.Deliver packet = packet(
                message, flight, known != null ? NO_TOPIC : message.encodedTopic(), known != null ? known : next);
        if (!fits(packet)) {
            packet = packet(message, flight, message.encodedTopic(), 0);
        }
        if (!fits(packet)) {
            context.report(
                    BrokerCounter.TOO_LARGE_FOR_CLIENT,
                    "A message on " + Context.quoted(message.topic()) + " is past the Maximum Packet Size of "
                            + Context.quoted(connection.clientId()) + ", which does not get it");
            return false;
        }
        if (known == null && packet.alias() > 0) {
            aliases.sent(message.topic(), next);
        }
        if (message.isCommand()) {
            // Or the system would go on offering it to a client that we have given up.
            link.discardUnsentOnClose();
        }
        link.send(packet);
        context.count(BrokerCounter.SENT, 1);
        return true;
    }

    private ServerPacket.Deliver packet(Publication message, Flight flight, byte[] topic, int alias) {
        Subscriptions.Terms terms = flight.terms;
        return new ServerPacket.Deliver(
                topic,
                message.payload(),
                message.envelope().properties(),
                terms.qos(),
                terms.retain(),
                flight.duplicate,
                flight.packetId(),
                alias,
                message.secondsLeft(context.clock),
                terms.identifiers());
    }

    private boolean fits(ServerPacket.Deliver packet) {
        return 1L + Sizes.prefixed(packet.remainingLength(protocol)) <= wishes.maxPacketBytes();
    }

    void answer(Step step, int packetId, Reason reason, String text) {
        link.send(new ServerPacket.Answer(step, packetId, reason, wishes.problemInformation() ? fitted(text) : ""));
    }

    void send(ServerPacket packet) {
        link.send(packet);
    }

    String fitted(String text) {
        return fitted(text, wishes);
    }

    static String fitted(String text, ClientPacket.Wishes wishes) {
        if (wishes.maxPacketBytes() < ROOM_FOR_TEXT) {
            return "";
        }
        return text.length() > MAX_TEXT_CHARS ? text.substring(0, MAX_TEXT_CHARS) : text;
    }
}
