package io.tagwell.engine.plugins;

/**
 * A factory that a bundle offers, with what it said of itself on arriving.
 *
 * @param <F> the factory's interface
 * @param <D> its descriptor; for a decoder, the format's name
 */
public record Plugin<F, D>(String type, F factory, D descriptor, long bundleId) {}
