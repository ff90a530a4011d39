package io.tagwell.launcher.service;

import java.util.List;

/** The engine's offline check of a home's configuration. It registers this service when the launch is not serving. */
public interface Validation {
    /**
     * One thing that is wrong.
     *
     * @param file relative to the home
     * @param path the place within the file: keys joined by colons, or a line and column
     * @param error false for a warning
     */
    record Finding(String file, String path, String message, boolean error) {}

    /** Checks every file, with the rules of the plugins that are loaded. */
    List<Finding> validate();
}
