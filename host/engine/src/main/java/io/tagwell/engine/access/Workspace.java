package io.tagwell.engine.access;

/** @param id its level in {@code mHv1.0/<id>/} */
public record Workspace(String id, String name) {}
