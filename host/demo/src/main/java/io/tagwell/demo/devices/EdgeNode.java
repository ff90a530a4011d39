package io.tagwell.demo.devices;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.value.Quality;
import io.tagwell.demo.plant.Machine;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Receiver;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** A Sparkplug B edge node, with a device for each machine. */
public final class EdgeNode extends Device {
    private static final String GROUP = "Juice";
    private static final int SEQUENCES = 256;

    private final String name;
    private final List<Machine> machines;
    private final LongPredicate unrecorded;
    private int bdSeq = -1;
    private int seq;
    private volatile boolean rebirthAsked;

    /** @param unrecorded the times at which its record has a gap */
    public EdgeNode(String name, List<Machine> machines, LongPredicate unrecorded) {
        this.name = name;
        this.machines = machines;
        this.unrecorded = unrecorded;
    }

    @Override
    public String topic() {
        return String.join(
                "/", "sparkplug", GROUP, name, machines.get(machines.size() - 1).name());
    }

    private String topicOf(String type) {
        return String.join("/", "spBv1.0", GROUP, type, name);
    }

    @Override
    MqttConnection newConnection(Broker broker) {
        bdSeq = (bdSeq + 1) % SEQUENCES;
        byte[] death = Payload.newBuilder()
                .addMetrics(metric("bdSeq", (long) bdSeq))
                .build()
                .toByteArray();
        Message will = new Message(topicOf("NDEATH"), death, Qos.AT_LEAST_ONCE, false);
        return new MqttConnection(broker.optionsFor(name).withWill(will), new Commands());
    }

    /** The only command that the node declares is the rebirth. */
    private final class Commands implements Receiver {
        @Override
        public void message(Message message, Runnable acknowledge) {
            rebirthAsked = true;
            acknowledge.run();
        }

        @Override
        public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {
            acknowledge.run();
        }
    }

    @Override
    void begin(MqttConnection open, long[] recorded) throws UnavailableException, InterruptedException {
        open.await(open.subscribe(topicOf("NCMD"), Qos.AT_LEAST_ONCE), "the filter for commands");
        announce(open);
        for (Machine machine : machines) {
            Payload.Builder history = payload();
            for (int i = 0; i < recorded.length; i++) {
                if (!unrecorded.test(recorded[i])) {
                    addRecorded(history, machine, recorded[i], metric -> metric);
                } else if (i == 0 || !unrecorded.test(recorded[i - 1])) {
                    addRecorded(history, machine, recorded[i], EdgeNode::stale);
                }
            }
            if (history.getMetricsCount() > 0) {
                publish(open, topicOf("DDATA") + "/" + machine.name(), history);
            }
        }
    }

    private static void addRecorded(
            Payload.Builder history, Machine machine, long second, UnaryOperator<Payload.Metric.Builder> mark) {
        machine.instruments()
                .at(second)
                .byName()
                .forEach((field, value) -> history.addMetrics(mark.apply(
                        metric(field, value).setTimestamp(second * 1000).setIsHistorical(true))));
    }

    private static Payload.Metric.Builder stale(Payload.Metric.Builder metric) {
        return metric.setProperties(Payload.PropertySet.newBuilder()
                .addKeys("Quality")
                .addValues(Payload.PropertyValue.newBuilder()
                        .setType(DataType.Int32_VALUE)
                        .setIntValue(Quality.STALE)));
    }

    private void announce(MqttConnection open) throws UnavailableException, InterruptedException {
        rebirthAsked = false;
        seq = 0;
        publish(
                open,
                topicOf("NBIRTH"),
                payload().addMetrics(metric("bdSeq", (long) bdSeq)).addMetrics(metric("Node Control/Rebirth", false)));
        publishReadings(open, "DBIRTH");
    }

    @Override
    void send(MqttConnection open, long second) throws UnavailableException, InterruptedException {
        if (rebirthAsked) {
            announce(open);
        } else {
            publishReadings(open, "DDATA");
        }
    }

    private void publishReadings(MqttConnection open, String type) throws UnavailableException, InterruptedException {
        for (Machine machine : machines) {
            Payload.Builder payload = payload();
            machine.instruments()
                    .at(payload.getTimestamp() / 1000)
                    .byName()
                    .forEach((field, value) -> payload.addMetrics(metric(field, value)));
            publish(open, topicOf(type) + "/" + machine.name(), payload);
        }
    }

    private static Payload.Builder payload() {
        return Payload.newBuilder().setTimestamp(System.currentTimeMillis());
    }

    private void publish(MqttConnection open, String topic, Payload.Builder payload)
            throws UnavailableException, InterruptedException {
        for (Payload.Metric.Builder metric : payload.getMetricsBuilderList()) {
            if (!metric.hasTimestamp()) {
                metric.setTimestamp(payload.getTimestamp());
            }
        }
        byte[] bytes = payload.setSeq(seq).build().toByteArray();
        seq = (seq + 1) % SEQUENCES;
        open.await(open.publish(new Message(topic, bytes, Qos.AT_MOST_ONCE, false)), "a message");
    }

    private static Payload.Metric.Builder metric(String name, Object value) {
        Payload.Metric.Builder metric = Payload.Metric.newBuilder().setName(name);
        if (value instanceof Double number) {
            return metric.setDatatype(DataType.Double_VALUE).setDoubleValue(number);
        } else if (value instanceof Long number) {
            return metric.setDatatype(DataType.Int64_VALUE).setLongValue(number);
        } else if (value instanceof Boolean flag) {
            return metric.setDatatype(DataType.Boolean_VALUE).setBooleanValue(flag);
        }
        return metric.setDatatype(DataType.String_VALUE).setStringValue(value.toString());
    }
}
