package io.tagwell.api;

/** Stands in for the plugin API in the bundles that the tests build. */
public interface Probe {}
