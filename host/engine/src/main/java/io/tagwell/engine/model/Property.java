package io.tagwell.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A root property of a type, its own or inherited, or an endpoint of a relationship.
 *
 * @param name the short name
 * @param leaves one for a scalar
 */
public record Property(String uri, String name, @Nullable String label, SchemaNode node, List<Leaf> leaves) {}
