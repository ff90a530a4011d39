package io.tagwell.broker.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.handler.ssl.SslHandler;
import io.tagwell.broker.session.Exchange;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.HubSettings;
import java.net.InetAddress;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** Sets up each socket that a listener accepts. Only the loop calls it. */
public final class Pipelines {
    /** What TLS and WebSocket handshakes may add to the bytes of a CONNECT. */
    private static final int HANDSHAKE_BYTES = 256 << 10;

    /** What all sockets together may send before they have signed in, beyond a few KiB each. */
    private static final long ALL_STRANGERS_BYTES = 64 << 20;

    private static final int FREE_BYTES = 8 << 10;

    /** Makes the server's side of a TLS connection. */
    public interface Engines {
        SSLEngine next() throws SSLException;
    }

    private final Exchange exchange;
    private final Engines engines;
    private final Handshakes handshakes;
    private final PartialPackets partial =
            new PartialPackets(Runtime.getRuntime().maxMemory() / 4);
    private int strangers;
    private long strangersBytes;

    /** @param handshakes does the arithmetic of TLS handshakes, so that a reconnecting fleet does not hold up the loop */
    public Pipelines(Exchange exchange, Engines engines, Executor handshakes) {
        this.exchange = exchange;
        this.engines = engines;
        this.handshakes = new Handshakes(handshakes);
    }

    void open(Channel channel, InetAddress address, Endpoint endpoint) {
        HubSettings.BrokerLimits limits = exchange.limits();
        Stranger stranger = new Stranger((long) limits.maxConnectPacketBytes() + HANDSHAKE_BYTES);
        ClientHandler handler = new ClientHandler(exchange, channel, address, partial, () -> stranger.leave(channel));
        ChannelPipeline pipeline = channel.pipeline().addLast(stranger);
        if (endpoint.tls()) {
            try {
                pipeline.addLast(new SslHandler(engines.next(), handshakes.of(channel)));
            } catch (SSLException e) {
                handler.turnAway(BrokerCounter.TLS_HANDSHAKE, String.valueOf(e.getMessage()));
                return;
            }
        }
        if (endpoint.webSocket()) {
            WebSocketServerProtocolConfig config = WebSocketServerProtocolConfig.newBuilder()
                    .websocketPath("/")
                    .checkStartsWith(true)
                    .subprotocols("mqtt,mqttv3.1")
                    .maxFramePayloadLength(limits.maxPacketBytes() + HANDSHAKE_BYTES)
                    .withUTF8Validator(false)
                    .build();
            pipeline.addLast(
                    new HttpServerCodec(),
                    new HttpObjectAggregator(0),
                    new WebSocketServerProtocolHandler(config),
                    new WebSocketBytes());
        }
        handler.install();
        if (strangers > Math.max(limits.maxClients(), 1000)) {
            handler.turnAway(
                    BrokerCounter.MAX_CLIENTS, "More sockets than Broker:Limits:MaxClients are waiting to sign in");
        }
    }

    /** Bounds what a socket can make the broker hold before it has signed in. */
    private final class Stranger extends ChannelInboundHandlerAdapter {
        private final long maxBytes;
        private long bytes;

        Stranger(long maxBytes) {
            this.maxBytes = maxBytes;
        }

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            strangers++;
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext context) {
            strangers--;
            strangersBytes -= bytes;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf read = (ByteBuf) message;
            bytes += read.readableBytes();
            strangersBytes += read.readableBytes();
            if (bytes <= maxBytes && (bytes <= FREE_BYTES || strangersBytes <= ALL_STRANGERS_BYTES)) {
                context.fireChannelRead(read);
                return;
            }
            read.release();
            context.pipeline()
                    .get(ClientHandler.class)
                    .turnAway(BrokerCounter.CONNECT_INVALID, "It has sent too much before signing in");
        }

        void leave(Channel channel) {
            if (channel.pipeline().context(this) != null) {
                channel.pipeline().remove(this);
            }
        }
    }
}
