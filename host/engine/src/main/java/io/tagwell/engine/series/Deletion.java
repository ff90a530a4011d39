package io.tagwell.engine.series;

/**
 * That a topic was deleted.
 *
 * @param sequence a journal record after this one brings the topic back, if it has a reading
 * @param purged whether its values and history are gone
 */
public record Deletion(long sequence, long atMicros, boolean purged) {}
