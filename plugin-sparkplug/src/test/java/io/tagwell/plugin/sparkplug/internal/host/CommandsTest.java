package io.tagwell.plugin.sparkplug.internal.host;

import static io.tagwell.plugin.sparkplug.internal.host.Wire.bdSeq;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.born;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.integer;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.payload;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import java.util.Map;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandsTest {
    private static final String DEVICE = "sparkplug/g/n/d";

    private final Bench hub = new Bench();

    @BeforeEach
    void beBorn() {
        hub.configure(Map.of("AllowCommands", true));
        hub.receive("NBIRTH/n", payload(0, bdSeq(0)));
        hub.receive(
                "DBIRTH/n/d",
                payload(
                        1,
                        born("speed", 4, DataType.UINT8).setIntValue(1),
                        template("M1", "Motor", integer("rpm", 5, 0), integer("amps", 6, 0))));
    }

    private Metric written(String field, long value) throws Exception {
        Message message = hub.decoder
                .command(DEVICE, field, Value.of(value))
                .orElseThrow()
                .message();
        assertThat(message)
                .extracting(Message::topic, Message::qos, Message::retained)
                .containsExactly("spBv1.0/g/DCMD/n/d", Qos.AT_MOST_ONCE, false);
        return Payloads.decode(message.payload()).getMetrics(0);
    }

    @Test
    void usesTheAliasOnlyWhileNoBirthCanHaveBeenMissed() throws Exception {
        assertThat(written("speed", 200))
                .extracting(Metric::hasName, Metric::getAlias, Metric::getIntValue)
                .containsExactly(false, 4L, 200);
        hub.interrupt(hub.origin);
        hub.receive("DDATA/n/d", payload(2));
        assertThat(written("speed", 200))
                .extracting(Metric::getName, Metric::hasAlias)
                .containsExactly("speed", false);
    }

    @Test
    void writesOneMemberOfATemplate() throws Exception {
        Metric instance = written("M1.rpm", 900);
        assertThat(instance.getTemplateValue().getTemplateRef()).isEqualTo("Motor");
        assertThat(instance.getTemplateValue().getMetricsList())
                .singleElement()
                .extracting(Metric::getName, Metric::getIntValue)
                .containsExactly("rpm", 900);
    }

    @Test
    void refusesWhatIsUnknownUnfitOrNotThere() throws Exception {
        assertThat(hub.decoder.command(DEVICE, "torque", Value.TRUE)).isEmpty();
        assertThatThrownBy(() -> written("speed", 256)).hasMessage("256 does not fit type UInt8");
        hub.receive("NDEATH/n", payload(-1, bdSeq(0)));
        assertThatThrownBy(() -> written("speed", 1)).isInstanceOf(UnavailableException.class);
    }

    @Test
    void onlyARebirthNeedsNoPermission() throws Exception {
        hub.configure(Map.of());
        assertThatThrownBy(() -> written("speed", 1)).hasMessageContaining("Sparkplug:AllowCommands");
        assertThat(hub.decoder.command("sparkplug/g/n", Payloads.REBIRTH, Value.TRUE))
                .isPresent();
    }
}
