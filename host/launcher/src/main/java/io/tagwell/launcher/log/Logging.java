package io.tagwell.launcher.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sets up logback. What libraries print, or send to {@code java.util.logging}, goes into the same log. */
public final class Logging {
    private static final long FILE_BYTES = 10L << 20;
    private static final int OLD_FILES_KEPT = 9;

    private static final String STANDARD_ERROR = "stderr";

    private Logging() {}

    /** Logs to standard output and to {@code tagwell.log} in the folder. */
    public static void toConsoleAnd(Path folder, boolean debug) {
        LoggerContext context = reset(Level.INFO, FileDescriptor.out);
        // Libraries stay at INFO: below it, some of them log whole requests, credentials included.
        context.getLogger("io.tagwell").setLevel(debug ? Level.DEBUG : Level.INFO);
        context.getLogger("org.eclipse.jetty").setLevel(Level.WARN);
        // It warns on a machine with no network card, over an id that only has to be unique in this process.
        context.getLogger("io.netty.util.internal.MacAddressUtil").setLevel(Level.ERROR);
        // It lists its settings at every connection, and warns several times a second of what the status already says.
        context.getLogger("org.apache.kafka").setLevel(Level.ERROR);
        attach(context, rotating(context, folder, FILE_BYTES));
    }

    /** For a command whose output is its result: only errors, on standard error. */
    public static void errorsOnly() {
        reset(Level.ERROR, FileDescriptor.err);
    }

    /** From now on, what libraries print on standard error is logged only under {@code --debug}. */
    public static void muteStandardError() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (!context.getLogger("io.tagwell").isDebugEnabled()) {
            context.getLogger(STANDARD_ERROR).setLevel(Level.OFF);
        }
    }

    /** Prints on standard output alone: {@code System.out} feeds the log. */
    public static void consoleOnly(String line) {
        // One write, so that no line of the log comes in between.
        new PrintStream(new FileOutputStream(FileDescriptor.out)).writeBytes((line + "\n").getBytes(UTF_8));
    }

    private static LoggerContext reset(Level level, FileDescriptor console) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
        OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
        appender.setContext(context);
        appender.setOutputStream(new FileOutputStream(console));
        attach(context, appender);

        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        System.setOut(new PrintStream(new LoggingStream(context.getLogger("stdout")::info), true, UTF_8));
        System.setErr(new PrintStream(new LoggingStream(context.getLogger(STANDARD_ERROR)::warn), true, UTF_8));
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, thrown) -> context.getLogger(Logging.class).error("The thread ended unexpectedly", thrown));
        return context;
    }

    static RollingFileAppender<ILoggingEvent> rotating(LoggerContext context, Path folder, long fileBytes) {
        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
        appender.setContext(context);
        NumberedFiles files = new NumberedFiles(folder, fileBytes, OLD_FILES_KEPT);
        appender.setFile(files.getActiveFileName());
        appender.setRollingPolicy(files);
        return appender;
    }

    static void attach(LoggerContext context, OutputStreamAppender<ILoggingEvent> appender) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setCharset(UTF_8);
        encoder.setLayout(new LineLayout());
        encoder.start();
        appender.setEncoder(encoder);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }
}
