package io.tagwell.engine.delivery.store;

import io.tagwell.runtime.row.RowContent;

/**
 * A row that its destination could not take.
 *
 * @param id names it within its destination
 * @param refusedMicros when it was refused
 */
public record DeadLetter(String id, String subscription, String reason, long refusedMicros, RowContent row) {}
