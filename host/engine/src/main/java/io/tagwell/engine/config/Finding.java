package io.tagwell.engine.config;

import io.tagwell.runtime.settings.Names;
import io.tagwell.runtime.settings.Problem;

/**
 * One thing that is wrong with a configuration file.
 *
 * @param file relative to the home
 * @param path keys joined by colons, or a line and column; empty for the file as a whole
 * @param error false for a warning
 */
public record Finding(String file, String path, String message, boolean error) {
    static Finding of(String file, String parent, Problem problem) {
        return new Finding(file, Names.join(parent, problem.path()), problem.message(), problem.error());
    }

    @Override
    public String toString() {
        return file + ": " + (path.isEmpty() ? "" : path + ": ") + message;
    }
}
