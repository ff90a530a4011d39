package io.tagwell.broker.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.broker.session.Link;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The sending side of a socket. Packets gather in one buffer, which leaves at the end of the loop's turn. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is heard.
final class SocketLink implements Link {
    /** A larger payload is shared by its subscribers, and copied to each socket piece by piece as that takes it. */
    private static final int PIECE_BYTES = 32 << 10;

    /** A client that leaves this much of the broker's answers unread is not read from either. */
    private static final int MAX_UNREAD_BYTES = 256 << 10;

    private static final int FIRST_BUFFER_BYTES = 256;
    private static final long CLOSE_SECONDS = 2;

    private final Channel channel;
    private final InetAddress address;
    private final Runnable onWelcome;
    private final Deque<ByteBuf> queued = new ArrayDeque<>(0);
    private final Runnable endOfTurn = this::endTurn;
    private Protocol protocol = Protocol.V3_1_1;
    private @Nullable ByteBuf gathering;
    private int lastGatheredBytes;
    private long unreadAnswerBytes;
    private boolean flushDue;
    private boolean wantsToRead = true;
    private boolean closed;

    SocketLink(Channel channel, InetAddress address, Runnable onWelcome) {
        this.channel = channel;
        this.address = address;
        this.onWelcome = onWelcome;
    }

    void speak(Protocol version) {
        protocol = version;
    }

    Protocol protocol() {
        return protocol;
    }

    @Override
    public InetAddress address() {
        return address;
    }

    @Override
    public void send(ServerPacket packet) {
        if (packet instanceof ServerPacket.Welcome) {
            channel.eventLoop().execute(onWelcome);
        }
        if (closed) {
            return;
        }
        ByteBuf out = gathering != null
                ? gathering
                : channel.alloc().ioBuffer(Math.max(FIRST_BUFFER_BYTES, lastGatheredBytes));
        gathering = out;
        if (packet instanceof ServerPacket.Deliver deliver) {
            Encoding.header(deliver, protocol, out);
            if (deliver.payload().length > PIECE_BYTES) {
                seal();
                queued.add(Unpooled.wrappedBuffer(deliver.payload()));
            } else {
                out.writeBytes(deliver.payload());
            }
        } else {
            int before = out.writerIndex();
            Encoding.control(packet, protocol, out);
            countAnswer(out.writerIndex() - before);
        }
        if (gathering == null || out.readableBytes() >= PIECE_BYTES) {
            flush();
        }
        if (!flushDue) {
            flushDue = true;
            channel.eventLoop().execute(endOfTurn);
        }
    }

    private void countAnswer(int bytes) {
        if (!channel.isWritable()) {
            unreadAnswerBytes += bytes;
            applyReading();
        }
    }

    private void endTurn() {
        flushDue = false;
        if (channel.isWritable()) {
            flush();
        }
    }

    private void seal() {
        if (gathering != null) {
            lastGatheredBytes = Math.min(gathering.readableBytes(), PIECE_BYTES);
            queued.add(gathering);
            gathering = null;
        }
    }

    /** Writes as much as the socket takes. */
    void flush() {
        seal();
        while (!queued.isEmpty() && channel.isWritable()) {
            ByteBuf first = queued.peek();
            channel.writeAndFlush(
                    first.readableBytes() > 2 * PIECE_BYTES ? first.readRetainedSlice(PIECE_BYTES) : queued.remove(),
                    channel.voidPromise());
        }
        if (queued.isEmpty() && unreadAnswerBytes > 0) {
            unreadAnswerBytes = 0;
            applyReading();
        }
    }

    @Override
    public boolean isWritable() {
        return !closed && queued.isEmpty() && channel.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        wantsToRead = reading;
        applyReading();
    }

    private void applyReading() {
        channel.config().setAutoRead(closed || (wantsToRead && unreadAnswerBytes < MAX_UNREAD_BYTES));
    }

    @Override
    public void discardUnsentOnClose() {
        try {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
        } catch (ChannelException alreadyClosed) {
            // It takes nothing more.
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        flush();
        release();
        applyReading();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(unused -> {
            // Closing with bytes unread is a reset, in which the client may lose the last packet: let it close first.
            if (channel instanceof DuplexChannel socket
                    && channel.pipeline().get(SslHandler.class) == null
                    && channel.pipeline().get(WebSocketBytes.class) == null) {
                socket.shutdownOutput();
            } else {
                channel.close();
            }
        });
        if (channel.isOpen()) {
            Future<?> limit = channel.eventLoop().schedule(() -> channel.close(), CLOSE_SECONDS, TimeUnit.SECONDS);
            channel.closeFuture().addListener(unused -> limit.cancel(false));
        }
    }

    /** The socket is gone. */
    void release() {
        closed = true;
        seal();
        queued.forEach(ByteBuf::release);
        queued.clear();
    }

    boolean isClosed() {
        return closed;
    }
}
