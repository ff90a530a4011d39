package io.tagwell.engine.model.live;

import io.tagwell.engine.model.WorldId;

/**
 * A world's new generation, or its end.
 *
 * @param sequence its place in the journal: it is in force for every record after that
 */
public record ModelChange(WorldId world, long generation, long sequence, boolean ended, long timeMicros) {}
