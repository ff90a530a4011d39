package io.tagwell.broker.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Reason;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which sockets are served when not all can be. */
class OverloadTest {
    private final PartialPackets partial = new PartialPackets(150_000);

    @Test
    void theLongestSilentHalfReadPacketMakesRoomForAnother() {
        ByteBuf stalledBytes = startOfPacket();
        EmbeddedChannel slow = reading(startOfPacket());
        EmbeddedChannel stalled = reading(stalledBytes);
        slow.writeInbound(Unpooled.buffer().writeZero(1));
        EmbeddedChannel late = reading(startOfPacket());

        assertThat(stalled.<ClientPacket.Invalid>readInbound().reason()).isEqualTo(Reason.SERVER_BUSY);
        assertThat(stalledBytes.refCnt()).isZero();
        slow.writeInbound(Unpooled.buffer().writeZero(5535));
        late.writeInbound(Unpooled.buffer().writeZero(5536));
        assertThat(slow.<ByteBuf>readInbound().readableBytes()).isEqualTo(65_540);
        assertThat(late.<ByteBuf>readInbound().readableBytes()).isEqualTo(65_540);
    }

    @Test
    void aClosedSocketLeavesItsRoomToTheOthers() {
        EmbeddedChannel waiting = reading(startOfPacket());
        reading(startOfPacket()).finishAndReleaseAll();
        reading(startOfPacket());

        assertThat(waiting.inboundMessages()).isEmpty();
    }

    @Test
    void theNewestHandshakeGoesFirstAndAClosedOneNever() {
        List<Runnable> threads = new ArrayList<>();
        List<String> done = new ArrayList<>();
        Handshakes handshakes = new Handshakes(threads::add);
        EmbeddedChannel timedOut = new EmbeddedChannel();
        handshakes.of(timedOut).execute(() -> done.add("timed out"));
        handshakes.of(new EmbeddedChannel()).execute(() -> done.add("older"));
        handshakes.of(new EmbeddedChannel()).execute(() -> done.add("newer"));
        timedOut.finishAndReleaseAll();
        threads.forEach(Runnable::run);

        assertThat(done).containsExactly("newer", "older");
    }

    /** 60,000 bytes of a PUBLISH of 65,536. */
    private static ByteBuf startOfPacket() {
        return Unpooled.buffer().writeInt(0x30808004).writeZero(60_000);
    }

    private EmbeddedChannel reading(ByteBuf bytes) {
        Framer framer = new Framer(100, partial);
        EmbeddedChannel channel = new EmbeddedChannel(framer);
        channel.writeInbound(Unpooled.buffer().writeShort(0x1000));
        channel.releaseInbound();
        framer.open(1 << 20);
        channel.writeInbound(bytes);
        return channel;
    }
}
