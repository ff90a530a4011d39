package io.tagwell.engine.delivery.store;

/** A stretch of time, in microseconds since 1970: from inclusive, to exclusive. */
public record Span(long fromMicros, long toMicros) {
    public Span with(Span other) {
        return new Span(Math.min(fromMicros, other.fromMicros), Math.max(toMicros, other.toMicros));
    }

    public boolean covers(Span other) {
        return fromMicros <= other.fromMicros && toMicros >= other.toMicros;
    }
}
