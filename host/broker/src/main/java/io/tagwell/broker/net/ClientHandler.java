package io.tagwell.broker.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.broker.session.Connection;
import io.tagwell.broker.session.Exchange;
import io.tagwell.engine.broker.BrokerCounter;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The receiving side of a socket: it sees the client through its sign-in, and then hands its packets to the core. */
final class ClientHandler extends ChannelInboundHandlerAdapter {
    /** From the socket's opening to a whole CONNECT, any TLS and WebSocket handshakes included. */
    static final Duration CONNECT_TIME = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(ClientHandler.class);
    private static final int LARGEST_PACKET = 268_435_455;
    private static final int LONGEST_TEXT = 65_535;

    private final Exchange exchange;
    private final Channel channel;
    private final SocketLink link;
    private final Framer framer;
    private final Future<?> deadline;
    private final Runnable onSignedIn;
    private @Nullable Connection connection;
    private boolean decoded;

    /** @param onSignedIn runs when the socket no longer counts as a stranger's */
    ClientHandler(
            Exchange exchange, Channel channel, InetAddress address, PartialPackets partial, Runnable onSignedIn) {
        this.exchange = exchange;
        this.channel = channel;
        this.onSignedIn = onSignedIn;
        link = new SocketLink(channel, address, this::welcomed);
        framer = new Framer(exchange.limits().maxConnectPacketBytes(), partial);
        deadline = channel.eventLoop()
                .schedule(
                        () -> turnAway(
                                BrokerCounter.CONNECT_TIMEOUT,
                                "It has sent no CONNECT within " + CONNECT_TIME.toSeconds() + " seconds"),
                        CONNECT_TIME.toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    /** Adds what reads MQTT to the end of the channel's pipeline. */
    void install() {
        ChannelPipeline pipeline = channel.pipeline();
        pipeline.addLast(framer, new OnePacketEach(), new MqttDecoder(LARGEST_PACKET, LONGEST_TEXT, true), this);
    }

    /** The decoder waits for more when a packet's fields run past its length, though the packet is whole. */
    private final class OnePacketEach extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            if (connection != null
                    && frame instanceof ByteBuf packet
                    && FieldLimit.isPassedBy(packet, link.protocol())) {
                packet.release();
                context.fireChannelRead(FieldLimit.REFUSAL);
                return;
            }
            decoded = false;
            context.fireChannelRead(frame);
            if (!decoded) {
                context.fireChannelRead(
                        new ClientPacket.Invalid(Reason.MALFORMED_PACKET, "A packet ends in the middle of a field"));
            }
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        decoded = true;
        ClientPacket packet;
        if (message instanceof MqttMessage read) {
            if (connection == null && read.variableHeader() instanceof MqttConnectVariableHeader header) {
                link.speak(Decoding.protocolOf(header));
            }
            try {
                packet = Decoding.packetOf(read, link.protocol());
            } finally {
                ReferenceCountUtil.release(read);
            }
        } else {
            packet = (ClientPacket) message;
        }
        if (connection != null) {
            connection.receive(packet);
        } else if (packet instanceof ClientPacket.Connect connect && !link.isClosed()) {
            signIn(connect);
        } else if (packet instanceof ClientPacket.Invalid invalid) {
            link.send(new ServerPacket.TurnAway(invalid.reason(), ""));
            turnAway(BrokerCounter.CONNECT_INVALID, invalid.cause());
        }
    }

    private void signIn(ClientPacket.Connect connect) {
        deadline.cancel(false);

        link.setReading(false);
        var unused = exchange.signIn(connect, link.address())
                .thenAcceptAsync(
                        signIn -> {
                            if (channel.isActive()) {
                                connection = exchange.admit(link, connect, signIn);
                            }
                        },
                        channel.eventLoop())
                .exceptionally(failure -> {
                    channel.pipeline().fireExceptionCaught(failure);
                    return null;
                });
    }

    /** Goes on with whatever the client has sent behind its CONNECT. */
    private void welcomed() {

        onSignedIn.run();
        framer.open(exchange.limits().maxPacketBytes());
        ChannelHandlerContext before = channel.pipeline().context(framer);
        if (before != null) {
            try {
                framer.channelRead(before, Unpooled.EMPTY_BUFFER);
            } catch (Exception e) {
                channel.pipeline().fireExceptionCaught(e);
            }
        }
    }

    void turnAway(BrokerCounter counter, String cause) {
        if (!link.isClosed()) {
            exchange.turnedAway(counter, link.address(), cause);
            link.close();
        }
    }

    /** Closes the socket because its listener is closing. */
    void shutDown() {
        if (connection != null) {
            connection.shutDown();
        }
        link.close();
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (connection != null) {
            connection.heard();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            // Later, since this may be heard in the middle of a write.
            channel.eventLoop().execute(() -> {
                link.flush();
                if (connection != null) {
                    connection.writable();
                }
            });
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake
                && !handshake.isSuccess()
                && !(handshake.cause() instanceof ClosedChannelException)) {
            String cause = handshake.cause() instanceof NotSslRecordException
                    ? "it does not speak TLS"
                    : String.valueOf(handshake.cause().getMessage());
            turnAway(BrokerCounter.TLS_HANDSHAKE, "The TLS handshake has failed: " + cause);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {

        deadline.cancel(false);
        link.release();
        if (connection != null) {
            connection.lost();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause instanceof DecoderException) {
            LOG.debug("A connection has failed", cause);
        } else {
            LOG.error("The broker failed on a connection", cause);
            exchange.fault(link.address(), cause);
        }
        var unused = channel.close();
    }
}
