package io.tagwell.mqtt;

/** A broker's answer, as MQTT 5 numbers it. For a granted filter, its QoS. */
public record ReasonCode(int value) {
    static final ReasonCode SUCCESS = new ReasonCode(0);

    /** MQTT 3 numbers its refusals of a connection from 1. */
    static ReasonCode ofConnect(int value) {
        return new ReasonCode(
                switch (value) {
                    case 0 -> 0;
                    case 1 -> 0x84;
                    case 2 -> 0x85;
                    case 3 -> 0x88;
                    case 4 -> 0x86;
                    case 5 -> 0x87;
                    default -> Math.max(value, 0x80);
                });
    }

    public boolean refused() {
        return value >= 0x80;
    }

    /** Whether the same request will be refused again until somebody changes it, or the broker's rules. */
    public boolean lasting() {
        return switch (value) {
            case 0x84, 0x85, 0x86, 0x87, 0x8A, 0x8C, 0x8F, 0x90, 0x95, 0x99, 0x9A, 0x9B, 0x9D, 0x9E, 0xA2 -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return switch (value) {
            case 0x00 -> "no error";
            case 0x80 -> "no reason given";
            case 0x81 -> "malformed packet";
            case 0x82 -> "protocol error";
            case 0x83 -> "an error of the broker's own";
            case 0x84 -> "this MqttVersion is not supported";
            case 0x85 -> "the ClientId is not accepted";
            case 0x86 -> "bad user name or password";
            case 0x87 -> "not authorized";
            case 0x88 -> "server unavailable";
            case 0x89 -> "server busy";
            case 0x8A -> "banned";
            case 0x8B -> "server shutting down";
            case 0x8C -> "bad authentication method";
            case 0x8D -> "keep-alive timeout";
            case 0x8E -> "another client with the same ClientId took the session over";
            case 0x8F -> "topic filter invalid";
            case 0x90 -> "topic name invalid";
            case 0x91 -> "packet identifier in use";
            case 0x93 -> "receive maximum exceeded";
            case 0x95 -> "packet too large";
            case 0x96 -> "message rate too high";
            case 0x97 -> "quota exceeded";
            case 0x98 -> "administrative action";
            case 0x99 -> "payload format invalid";
            case 0x9A -> "retained messages are not supported";
            case 0x9B -> "this QoS is not supported";
            case 0x9C -> "use another server";
            case 0x9D -> "server moved";
            case 0x9E -> "shared subscriptions are not supported";
            case 0x9F -> "connection rate exceeded";
            case 0xA0 -> "maximum connect time";
            case 0xA2 -> "wildcard subscriptions are not supported";
            default -> String.format("reason code 0x%02X", value);
        };
    }
}
