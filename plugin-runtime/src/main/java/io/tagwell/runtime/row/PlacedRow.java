package io.tagwell.runtime.row;

import io.tagwell.api.destination.Position;
import java.util.Map;

/**
 * A row with its position and its resolved templates.
 *
 * @param addresses by the template's key
 */
public record PlacedRow(Position position, RowContent content, Map<String, String> addresses) {}
