package io.tagwell.broker.net;

import io.netty.buffer.ByteBuf;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;

/** Bounds a packet's filters and properties before they are decoded: each few bytes of them become objects, on the loop. */
final class FieldLimit {
    static final ClientPacket REFUSAL = new ClientPacket.Invalid(
            Reason.PACKET_TOO_LARGE, "A packet's filters and properties are past the limit of 1 MiB");

    private static final int MAX_BYTES = 1 << 20;
    private static final int PUBLISH = 0x30;
    private static final int QOS_BITS = 0x06;
    private static final int MAX_LENGTH_BYTES = 4;

    private FieldLimit() {}

    /** @param packet a whole one, which is left unread */
    static boolean isPassedBy(ByteBuf packet, Protocol protocol) {
        if (packet.readableBytes() <= MAX_BYTES) {
            return false;
        }
        ByteBuf in = packet.duplicate();
        int first = in.readByte();
        if ((first & 0xF0) != PUBLISH) {
            return true;
        }
        length(in);
        in.skipBytes(in.readUnsignedShort() + ((first & QOS_BITS) == 0 ? 0 : 2));
        return protocol == Protocol.V5 && length(in) > MAX_BYTES;
    }

    private static int length(ByteBuf in) {
        int length = 0;
        int digit = -1;
        for (int digits = 0; digit < 0 && digits < MAX_LENGTH_BYTES; digits++) {
            digit = in.readByte();
            length |= (digit & 0x7F) << (7 * digits);
        }
        return length;
    }
}
