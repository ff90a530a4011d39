package io.tagwell.demo.devices;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.demo.plant.Machine;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Receiver;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A machine that publishes its readings as a JSON object, and what it has recorded as a list of them. */
public final class JsonDevice extends Device {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Machine machine;

    public JsonDevice(Machine machine) {
        this.machine = machine;
    }

    @Override
    public String topic() {
        return machine.name();
    }

    @Override
    MqttConnection newConnection(Broker broker) {
        return new MqttConnection(broker.optionsFor(topic().substring(topic().lastIndexOf('/') + 1)), Receiver.NONE);
    }

    @Override
    void begin(MqttConnection open, long[] recorded) throws UnavailableException, InterruptedException {
        if (recorded.length > 0) {
            publish(open, Arrays.stream(recorded).mapToObj(this::objectAt).toList());
        }
    }

    @Override
    void send(MqttConnection open, long second) throws UnavailableException, InterruptedException {
        publish(open, objectAt(second));
    }

    private Map<String, Object> objectAt(long second) {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("timestamp", Instant.ofEpochSecond(second).toString());
        object.putAll(machine.instruments().at(second).byName());
        return object;
    }

    private void publish(MqttConnection open, Object payload) throws UnavailableException, InterruptedException {
        try {
            Message message = new Message(topic(), JSON.writeValueAsBytes(payload), Qos.AT_LEAST_ONCE, false);
            open.await(open.publish(message), "a message");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
