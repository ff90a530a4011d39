package io.tagwell.plugin.sparkplug.internal.wire;

import io.tagwell.api.mqtt.Qos;

/** The third level of a node's or device's topic. */
public enum MessageType {
    NBIRTH,
    NDATA,
    NDEATH,
    NCMD,
    DBIRTH,
    DDATA,
    DDEATH,
    DCMD;

    public boolean ofDevice() {
        return name().charAt(0) == 'D';
    }

    public boolean isCommand() {
        return this == NCMD || this == DCMD;
    }

    /** Only a node's death is acknowledged. */
    public Qos qos() {
        return this == NDEATH ? Qos.AT_LEAST_ONCE : Qos.AT_MOST_ONCE;
    }
}
