package io.tagwell.launcher.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import io.tagwell.launcher.text.Printable;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Only a record starts at the margin: a message is kept to one line, and each line of a stack trace is indented. */
final class LineLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    @Override
    public String doLayout(ILoggingEvent event) {
        String logger = event.getLoggerName();
        String record = String.format(
                "%s %-5s [%s] %s: %s",
                TIME.format(event.getInstant()),
                event.getLevel(),
                event.getThreadName(),
                logger.substring(logger.lastIndexOf('.') + 1),
                event.getFormattedMessage());
        StringBuilder text = new StringBuilder(Printable.escape(record)).append('\n');
        IThrowableProxy thrown = event.getThrowableProxy();
        if (thrown != null) {
            ThrowableProxyUtil.asString(thrown)
                    .lines()
                    .map(line -> Printable.escape(line.replace("\t", "    ")))
                    .forEach(line -> text.append("    ").append(line).append('\n'));
        }
        return text.toString();
    }
}
