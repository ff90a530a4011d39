package io.tagwell.api.decoder;

/**
 * A world of the model that a decoder keeps in place of a file, on the branch {@code main}.
 *
 * @param json as a model file would have it
 */
public record DeclaredWorld(String domain, String json) {}
