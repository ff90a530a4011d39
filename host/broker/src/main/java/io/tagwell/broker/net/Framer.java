package io.tagwell.broker.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import java.util.List;

/**
 * Stands before Netty's decoder. It gives it whole packets only, so that a wrong length cannot reach into the next one, and
 * refuses one that is too large by its header. After the first packet it waits until the client is let in.
 */
final class Framer extends ByteToMessageDecoder {
    private static final int CONNECT = 0x10;
    private static final int PUBLISH = 0x30;
    private static final int KEPT_BYTES = 4096;
    private static final int MAX_LENGTH_BYTES = 4;

    private enum State {
        FIRST,
        WAITING,
        OPEN,
        DISCARDING
    }

    private final PartialPackets partial;
    private State state = State.FIRST;
    private int maxBytes;

    Framer(int maxConnectBytes, PartialPackets partial) {
        this.partial = partial;
        maxBytes = maxConnectBytes;
    }

    /** Takes effect at the next read. */
    void open(int maxPacketBytes) {
        if (state == State.WAITING) {
            state = State.OPEN;
            maxBytes = maxPacketBytes;
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
        super.channelRead(context, message);
        for (ChannelHandlerContext silent : partial.hold(context, state == State.OPEN ? actualReadableBytes() : 0)) {
            ((Framer) silent.handler()).giveUp(silent);
        }
    }

    private void giveUp(ChannelHandlerContext context) throws Exception {
        state = State.DISCARDING;
        super.channelRead(context, Unpooled.EMPTY_BUFFER);
        context.fireChannelRead(new ClientPacket.Invalid(
                Reason.SERVER_BUSY, "Too many large packets are arriving at once for the hub's memory"));
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        partial.release(context);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
        if (state == State.WAITING || state == State.DISCARDING) {
            // The base class would ask for more, with nothing decoded.
            context.fireChannelReadComplete();
        } else {
            super.channelReadComplete(context);
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (state == State.DISCARDING) {
            in.skipBytes(in.readableBytes());
            return;
        }
        int start = in.readerIndex();
        if (state == State.FIRST && in.getByte(start) != CONNECT) {
            refuse(
                    in,
                    out,
                    new ClientPacket.Invalid(Reason.MALFORMED_PACKET, "It does not begin with an MQTT CONNECT"));
            return;
        }
        int length = 0;
        for (int digits = 1; state != State.WAITING && digits < in.readableBytes(); digits++) {
            int digit = in.getByte(start + digits);
            length |= (digit & 0x7F) << (7 * (digits - 1));
            if (digit >= 0) {
                frame(in, 1 + digits, length, out);
                return;
            }
            if (digits == MAX_LENGTH_BYTES) {
                refuse(
                        in,
                        out,
                        new ClientPacket.Invalid(
                                Reason.MALFORMED_PACKET, "A packet's length has more than four bytes"));
                return;
            }
        }
    }

    private void frame(ByteBuf in, int headerBytes, int length, List<Object> out) {
        int total = headerBytes + length;
        if (total <= maxBytes) {
            if (in.readableBytes() >= total) {
                out.add(in.readRetainedSlice(total));
                state = state == State.FIRST ? State.WAITING : state;
            }
        } else if (state == State.FIRST || (in.getByte(in.readerIndex()) & 0xF0) != PUBLISH) {
            String key = state == State.FIRST ? "MaxConnectPacketBytes" : "MaxPacketBytes";
            refuse(
                    in,
                    out,
                    new ClientPacket.Invalid(
                            Reason.PACKET_TOO_LARGE, "A packet is past Broker:Limits:" + key + ", " + maxBytes));
        } else if (in.readableBytes() >= Math.min(total, headerBytes + 2)) {
            oversized(in, headerBytes, total, out);
        }
    }

    /** Waits for the topic, and keeps whatever has come after it, for the reject feed. */
    private void oversized(ByteBuf in, int headerBytes, int total, List<Object> out) {
        int topicAt = headerBytes + 2;
        int topicBytes = total < topicAt ? 0 : in.getUnsignedShort(in.readerIndex() + headerBytes);
        int topicEnd = Math.min(total, topicAt + topicBytes);
        if (in.readableBytes() >= topicEnd) {
            String topic = topicEnd > topicAt ? in.toString(in.readerIndex() + topicAt, topicEnd - topicAt, UTF_8) : "";
            int kept = Math.min(KEPT_BYTES, Math.min(total, in.readableBytes()) - topicEnd);
            refuse(
                    in,
                    out,
                    new ClientPacket.Oversized(
                            topic, ByteBufUtil.getBytes(in, in.readerIndex() + topicEnd, kept), total));
        }
    }

    private void refuse(ByteBuf in, List<Object> out, ClientPacket packet) {
        state = State.DISCARDING;
        in.skipBytes(in.readableBytes());
        out.add(packet);
    }
}
