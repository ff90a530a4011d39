package io.tagwell.api.settings;

/** How a value that a token stands for is made legal where it lands. The template's own text is never changed. */
public enum Escaping {
    /** Free-form text, such as a record key. */
    NONE,
    /** {@code / + # %} and control characters are percent-encoded. The topic's own levels are legal, and stay. */
    MQTT_TOPIC,
    /** As {@link #MQTT_TOPIC}, but all in one level: the slashes of {@code [topic.path]} become dots. */
    DEVICE_ID,
    /** Letters, digits and {@code . _ -} pass; each other byte becomes {@code _} and two hex digits. */
    NAME,
    /** Percent-encoded as a segment of a URL's path. The segments {@code .} and {@code ..} are encoded twice. */
    URL_PATH,
    /** Commas, spaces and backslashes get a backslash, and line ends are spelt with one. */
    LINE_PROTOCOL
}
