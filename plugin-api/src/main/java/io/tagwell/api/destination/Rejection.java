package io.tagwell.api.destination;

/**
 * A row that this destination can never take, whatever is retried: too large, or a value that its column cannot hold.
 *
 * @param row its index in the batch
 * @param reason for the operator, who finds it on the dead letter
 */
public record Rejection(int row, String reason) {}
