package io.tagwell.engine.ingest;

import io.tagwell.api.decoder.SampleSink;
import io.tagwell.engine.payload.Reading;

/**
 * A sample that does not come from the built-in rules, and so says itself how it stands to the current value.
 */
public record DecodedSample(Reading reading, SampleSink.Timing timing) {}
