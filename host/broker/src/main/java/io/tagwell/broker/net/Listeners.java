package io.tagwell.broker.net;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The open ports. A change touches only those that differ, and their connections. Thread-safe, but not for the loop. */
public final class Listeners {
    private static final int ACCEPT_QUEUE = 4096;
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(16 << 10, 32 << 10);

    private final EventLoop loop;
    private final Pipelines pipelines;
    private final Map<Endpoint, Channel> open = new LinkedHashMap<>();

    /** Only the loop uses it. */
    private final Map<Channel, Endpoint> clients = new HashMap<>();

    public Listeners(EventLoop loop, Pipelines pipelines) {
        this.loop = loop;
        this.pipelines = pipelines;
    }

    /** @throws IOException if a port cannot be opened: then all is as it was, and no client has been disconnected */
    public synchronized void listenOn(List<Endpoint> wanted) throws IOException {
        List<Endpoint> before = List.copyOf(open.keySet());
        try {
            bindOnly(wanted);
        } catch (IOException e) {
            try {
                bindOnly(before);
            } catch (IOException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
        loop.submit(() -> Map.copyOf(clients).forEach((channel, endpoint) -> {
                    ClientHandler handler = channel.pipeline().get(ClientHandler.class);
                    if (handler != null && !wanted.contains(endpoint)) {
                        handler.shutDown();
                    }
                }))
                .awaitUninterruptibly();
    }

    private void bindOnly(List<Endpoint> wanted) throws IOException {
        for (Endpoint endpoint : List.copyOf(open.keySet())) {
            if (!wanted.contains(endpoint)) {
                requireNonNull(open.remove(endpoint)).close().awaitUninterruptibly();
                // The port is free only after the loop's next select.
                loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS).awaitUninterruptibly();
            }
        }
        for (Endpoint endpoint : wanted) {
            if (!open.containsKey(endpoint)) {
                open.put(endpoint, bind(endpoint));
            }
        }
    }

    /** Finds out whether a listener could be opened. Of one whose port is open here already, only the host is tried. */
    public void probe(Endpoint endpoint) throws IOException {
        boolean own = endpoints().stream().anyMatch(each -> each.port() == endpoint.port());
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(endpoint.host(), own ? 0 : endpoint.port()));
        } catch (IOException e) {
            throw cannotListen(endpoint, e);
        }
    }

    private static IOException cannotListen(Endpoint endpoint, Throwable cause) {
        return new IOException(
                "The broker cannot listen on " + endpoint.host() + ":" + endpoint.port() + " (" + endpoint.portKey()
                        + "): " + Objects.toString(cause.getMessage(), "the host is not known"),
                cause);
    }

    private Channel bind(Endpoint endpoint) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, ACCEPT_QUEUE)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WATER_MARK)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        clients.put(channel, endpoint);
                        channel.closeFuture().addListener(unused -> clients.remove(channel));
                        pipelines.open(channel, channel.remoteAddress().getAddress(), endpoint);
                    }
                })
                .bind(new InetSocketAddress(endpoint.host(), endpoint.port()))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw cannotListen(endpoint, bound.cause());
        }
        return bound.channel();
    }

    /** Each with the port that it has got, which the system chooses where the settings say 0. */
    public synchronized List<Endpoint> endpoints() {
        return open.entrySet().stream()
                .map(each -> {
                    Endpoint asked = each.getKey();
                    return new Endpoint(
                            asked.host(),
                            ((InetSocketAddress) each.getValue().localAddress()).getPort(),
                            asked.tls(),
                            asked.webSocket());
                })
                .toList();
    }
}
