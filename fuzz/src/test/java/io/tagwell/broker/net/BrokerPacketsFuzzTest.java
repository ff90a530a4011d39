package io.tagwell.broker.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.util.ReferenceCountUtil;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.fuzz.Inputs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A client's bytes give the same frames however they are split, and each frame is a packet or a named violation. */
class BrokerPacketsFuzzTest {

    static Stream<byte[]> seeds() {
        String v5 = "10 0e 0004 4d515454 05 02 003c 00 0001 61";
        return Inputs.hex(
                "10 1a 0004 4d515454 04 ce 003c 0001 61 0001 77 0002 6869 0001 75 0001 70"
                        + "32 06 0001 74 0001 78  82 06 0002 0001 23 01  a2 05 0003 0001 23  c0 00  e0 00",
                v5
                        + "34 13 0001 74 0001 0c 0101 230001 26 0001 6b 0001 76 78  62 04 0001 00 00  82 09 0002 02 0b01 0001 23 2d  e0 07 04 05 11 00000001",
                "10 1e 0004 4d515454 05 06 003c 03 21000a 0001 61 05 18 00000001 0001 77 0002 6869",
                v5 + "30 ff7f 0001 74 00");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) {
        List<byte[]> frames = frames(input, input.length);
        assertThat(frames(input, 1).toArray()).isEqualTo(frames.toArray());
        EmbeddedChannel decoder = new EmbeddedChannel(new MqttDecoder(268_435_455, 65_535, true));
        Protocol protocol = null;
        for (byte[] frame : frames) {
            decoder.writeInbound(Unpooled.wrappedBuffer(frame));
            MqttMessage message = decoder.readInbound();
            if (message == null) {
                break;
            }
            if (protocol == null) {
                protocol = message.variableHeader() instanceof MqttConnectVariableHeader header
                        ? Decoding.protocolOf(header)
                        : Protocol.V3_1_1;
            }
            ClientPacket packet = Decoding.packetOf(message, protocol);
            ReferenceCountUtil.release(message);
            if (packet instanceof ClientPacket.Invalid invalid) {
                assertThat(invalid.cause()).isNotBlank();
                break;
            }
            if (packet instanceof ClientPacket.Publish publish) {
                assertThat(new String(frame, ISO_8859_1))
                        .endsWith(new String(publish.message().payload(), ISO_8859_1));
            }
        }
        decoder.finishAndReleaseAll();
    }

    private static List<byte[]> frames(byte[] input, int step) {
        Framer framer = new Framer(200, new PartialPackets(1 << 20));
        EmbeddedChannel channel = new EmbeddedChannel(framer);
        for (int at = 0; at < input.length; at += step) {
            channel.writeInbound(Unpooled.copiedBuffer(input, at, step));
            framer.open(1000);
        }
        channel.writeInbound(Unpooled.EMPTY_BUFFER);
        List<byte[]> frames = new ArrayList<>();
        while (channel.readInbound() instanceof ByteBuf frame) {
            frames.add(ByteBufUtil.getBytes(frame));
            frame.release();
        }
        channel.finishAndReleaseAll();
        return frames;
    }
}
