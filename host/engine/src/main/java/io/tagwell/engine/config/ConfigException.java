package io.tagwell.engine.config;

import io.tagwell.runtime.settings.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** An edit that was refused. Nothing was written, and the message holds no secret. */
public abstract sealed class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private ConfigException(String message) {
        super(message);
    }

    /** There is no such record. */
    public static final class NotFound extends ConfigException {
        private static final long serialVersionUID = 1;

        public NotFound(String message) {
            super(message);
        }
    }

    /** What was sent is faulty. */
    public static final class Invalid extends ConfigException {
        private static final long serialVersionUID = 1;

        private final transient List<Problem> problems;

        public Invalid(List<Problem> problems) {
            super(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
            this.problems = List.copyOf(problems);
        }

        public Invalid(String path, String message) {
            this(List.of(new Problem(path, message, true)));
        }

        /** Every error, with its path in what was sent. */
        public List<Problem> problems() {
            return problems;
        }
    }

    /** What was sent needs an administrator. */
    public static final class Forbidden extends ConfigException {
        private static final long serialVersionUID = 1;

        private final transient List<Problem> problems;

        Forbidden(List<Problem> problems) {
            super(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
            this.problems = List.copyOf(problems);
        }

        /** Each setting that does, with its path in what was sent. */
        public List<Problem> problems() {
            return problems;
        }
    }

    /** What was sent may be sound, but the environment, another record or the state of the file is in its way. */
    public static final class Conflict extends ConfigException {
        private static final long serialVersionUID = 1;

        public Conflict(String message) {
            super(message);
        }
    }
}
