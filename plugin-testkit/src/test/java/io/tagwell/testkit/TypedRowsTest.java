package io.tagwell.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Description;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Row;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.JsonRows;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedRowsTest {
    private static final Setting<Template> NAME =
            Setting.identityTemplate("Name", Escaping.DEVICE_ID).cutAt(12);
    private static final Setting<Template> KEY = Setting.keyTemplate("Key", "[instance.area]");
    private static final TestType PUMP = TestType.named("urn:x:Pump")
            .with("urn:x:area", DataType.TEXT)
            .with("urn:x:head", List.of("Data", "Time"), DataType.DATE_TIME)
            .with("urn:x:head", List.of("Data", "Value"), DataType.DOUBLE)
            .with("urn:x:head", List.of("Unit"), DataType.TEXT)
            .with("urn:a:rate", List.of("Value"), DataType.INT32)
            .with("urn:b:rate", DataType.INT32)
            .with("urn:x:anchor", DataType.BOOLEAN);

    private static DestinationSetup setup(String subscription) {
        DestinationFactory factory = new DestinationFactory() {
            @Override
            public DestinationDescriptor descriptor() {
                return new DestinationDescriptor("T", "T", List.of(), List.of(NAME, KEY), false);
            }

            @Override
            public Destination open(DestinationSetup setup, DestinationContext context) {
                throw new UnsupportedOperationException();
            }
        };
        return Setups.destination(factory, "{'Subscriptions': {'s': {" + subscription + "}}}");
    }

    private static String json(Row row) {
        return new String(JsonRows.of(row, Instant.EPOCH), UTF_8).replace('"', '\'');
    }

    @Test
    void aFullRowNestsCompoundsAndQualifiesOnlyCollidingRoots() {
        TestLane lane = TestLane.of(setup("'Mode': 'Type', 'TypeUri': 'urn:x:Pump'"), PUMP);
        Batch batch =
                lane.batch(lane.fullRow("urn:x:P1", Map.of("head.Data.Time", Value.of(1), "urn:b:rate", Value.of(4))));

        assertThat(json(batch.row(0)))
                .isEqualTo(
                        "{'instanceUri':'urn:x:P1','anchor':'2026-05-28T20:26:40Z','emitTime':'1970-01-01T00:00:00Z',"
                                + "'area':null,'head':{'Data':{'Time':'1970-01-01T00:00:00.000001Z','Value':null},'Unit':null},"
                                + "'urn:a:rate':{'Value':null},'urn:b:rate':4,'urn:x:anchor':null}");
        assertThat(batch.schema().columns()).extracting(Column::name).contains("urn:x:head.Data.Value");
        assertThat(batch.row(0).address(NAME)).isEqualTo("urn:x:P1");
        assertThat(batch.row(0).key(KEY)).isEmpty();
    }

    @Test
    void anInstanceModeLeavesOutTheUriAndAHeartbeatItsAnchor() {
        TestLane lane =
                TestLane.of(setup("'Mode': 'Instance', 'InstanceUri': 'urn:x:P1', 'IncludeWatermarks': true"), PUMP);
        Map<String, Value> values =
                Map.of("area", Value.of("a/b"), "head.Data.Value", Value.of(2.5), "head.Unit", Value.of("m"));
        Batch batch = lane.batch(lane.deltaRow("urn:x:P1", 0, values, 64).asUnsampled(), lane.heartbeat("urn:x:P1"));

        assertThat(json(batch.row(0)))
                .isEqualTo("{'emitTime':'1970-01-01T00:00:00Z','area':'a/b','head':{'Data':{'Value':2.5},'Unit':'m'},"
                        + "'quality':{'area':64,'head':64}}");
        assertThat(batch.row(0).key(KEY)).contains("a/b");
        assertThat(json(batch.row(1)))
                .isEqualTo("{'watermark':'2026-05-28T20:26:40Z','emitTime':'1970-01-01T00:00:00Z'}");
    }

    @Test
    void aDescriptionIsATableTooAndOnlyItsKeyMayNameAnInstance() {
        String mode = "'Mode': 'TypeDescription', 'TypeUri': 'urn:x:Pump'";
        Batch batch = TestLane.of(setup(mode)).batch(PUMP.description(3), PUMP.tombstone(4));

        assertThat(batch.row(0).description().orElseThrow().leaves().get(2))
                .isEqualTo(new Description.Leaf(
                        "urn:x:head.Data.Value",
                        List.of("head", "Data", "Value"),
                        Optional.of("urn:x:head"),
                        "xsd:double",
                        "scalar",
                        Optional.empty(),
                        false));
        assertThat(batch.row(1).description().orElseThrow().deleted()).isTrue();
        assertThat(batch.row(0).address(NAME)).isEqualTo("Pump");
        assertThat(batch.row(0).key(KEY)).isEmpty();
        assertThatThrownBy(() -> setup(mode + ", 'Name': '[instance.name]'")).hasMessageContaining("has no instance");
    }

    @Test
    void aTopicsIdentityHasDotsAndIsCutAtTheLimit() {
        Batch batch = TestLane.of(setup("'TopicFilter': '#'"))
                .batch(TestLane.row("a/5%/long-name", Map.of()), TestLane.removal("a/b", "old"));

        assertThat(batch.row(0).address(NAME)).isEqualTo("a.5%25.long-");
        assertThat(batch.row(1).address(NAME)).isEqualTo("old");
        assertThat(batch.row(1).payload()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "Type, TypeUri",
        "TypeProperty, PropertyUri",
        "Instance, InstanceUri",
        "InstanceProperty, PropertyUri",
        "TypeDescription, TypeUri",
        "Topic, TopicFilter"
    })
    void aModeRequiresItsUris(String mode, String key) {
        assertThatThrownBy(() -> setup("'Mode': '" + mode + "'")).hasMessageContaining(key + ": A value is required");
    }
}
