package io.tagwell.engine.delivery.store;

import io.tagwell.api.destination.Position;
import io.tagwell.runtime.row.RowContent;

/** A row that will not be delivered. */
public record Refused(Position position, RowContent row, String reason) {}
