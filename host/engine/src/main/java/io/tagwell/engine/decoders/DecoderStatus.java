package io.tagwell.engine.decoders;

import io.tagwell.engine.plugins.Condition;

/** What one plugin format's decoder is doing, and how many stored messages wait for a decoder. */
public record DecoderStatus(String format, Condition condition, long backlog) {}
