package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.mqtt.Message;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketReaderTest {
    private static final String PINGRESP = "d0 00";

    private final List<String> heard = new ArrayList<>();
    private final Outbox outbox = new Outbox();

    private static InputStream bytes(String hex) {
        return new ByteArrayInputStream(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    private void read(InputStream in, boolean v5) throws Exception {
        Receiver receiver = new Receiver() {
            @Override
            public void message(Message message, Runnable acknowledge) {
                heard.add(message.topic() + "=" + new String(message.payload(), UTF_8));
                acknowledge.run();
            }

            @Override
            public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {
                heard.add(reason);
                acknowledge.run();
            }
        };
        assertThat(new PacketReader(in, v5, Integer.MAX_VALUE, receiver, outbox)
                        .next()
                        .type())
                .isEqualTo(Packets.PINGRESP);
    }

    private String acknowledgments() throws Exception {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        outbox.finish();
        outbox.writeTo(sent);
        return HexFormat.of().formatHex(sent.toByteArray());
    }

    @Test
    void aMessageWithAnIllegalTopicIsSkippedAndAcknowledgedInItsTurn() throws Exception {
        read(
                bytes("32 06 0001 ff 0001 31" + "34 06 0001 23 0002 32" + "32 05 0000 0003 33"
                        + "32 08 0003 efbfbd 0004 34" + PINGRESP),
                false);

        assertThat(heard)
                .containsExactly(
                        "its topic is not UTF-8",
                        "its topic is not legal: a topic cannot contain the wildcards + and #",
                        "its topic is not legal: it is empty",
                        (char) 0xFFFD + "=4");
        assertThat(acknowledgments()).isEqualTo("40020001" + "50020002" + "40020003" + "40020004");
    }

    @Test
    void propertiesAreSkippedWhateverTheyHold() throws Exception {
        read(bytes("32 0c 0001 61 0001 05 7f 03 0001 0a 31" + PINGRESP), true);

        assertThat(heard).containsExactly("a=1");
    }

    @Test
    void theLargestPacketThatMqttAllowsIsSkipped() throws Exception {
        InputStream payload = new InputStream() {
            private long left = 268_435_450;

            @Override
            public int read() {
                return left-- > 0 ? 0 : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                int count = (int) Math.min(length, left);
                left -= count;
                return count > 0 ? count : -1;
            }
        };

        read(
                new SequenceInputStream(
                        Collections.enumeration(List.of(bytes("32 ffffff7f 0001 61 0009"), payload, bytes(PINGRESP)))),
                false);

        assertThat(heard).containsExactly("its payload of 268435450 bytes is over the limit of 16 MiB a message");
        assertThat(acknowledgments()).isEqualTo("40020009");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"90 ffffff7f", "30 ffffffff01", "32 03 0005 61", "36 06 0001 61 0001 00", "30 04 0001 61 09"})
    void aMalformedPacketEndsTheConnection(String hex) {
        assertThatThrownBy(() -> read(bytes(hex), true)).isInstanceOf(ProtocolException.class);
    }
}
