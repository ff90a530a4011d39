package io.tagwell.launcher.framework;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the framework's own messages to the log. */
final class FelixLog extends org.apache.felix.framework.Logger {
    private static final Logger LOG = LoggerFactory.getLogger("Felix");

    @Override
    protected void doLog(int level, String message, @Nullable Throwable thrown) {
        LOG.warn("{}", message, thrown);
    }
}
