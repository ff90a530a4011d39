package io.tagwell.launcher.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.rolling.RollingPolicy;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.TriggeringPolicy;
import ch.qos.logback.core.rolling.helper.CompressionMode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Renames {@code tagwell.log} to {@code tagwell.1.log}, and so on. Logback's own policies read the path as a pattern,
 * and never rotate in a folder called {@code plant (old) 100%d}.
 */
final class NumberedFiles implements RollingPolicy, TriggeringPolicy<ILoggingEvent> {
    private final Path folder;
    private final long fileBytes;
    private final int kept;

    NumberedFiles(Path folder, long fileBytes, int kept) {
        this.folder = folder;
        this.fileBytes = fileBytes;
        this.kept = kept;
    }

    @Override
    public boolean isTriggeringEvent(File active, ILoggingEvent event) {
        return active.length() >= fileBytes;
    }

    @Override
    public void rollover() {
        try {
            for (int age = kept - 1; age >= 0; age--) {
                if (Files.exists(file(age))) {
                    Files.move(file(age), file(age + 1), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        } catch (IOException e) {
            throw new RolloverFailure("The log cannot be rotated", e);
        }
    }

    private Path file(int age) {
        return folder.resolve(age == 0 ? "tagwell.log" : "tagwell." + age + ".log");
    }

    @Override
    public String getActiveFileName() {
        return file(0).toString();
    }

    @Override
    public CompressionMode getCompressionMode() {
        return CompressionMode.NONE;
    }

    @Override
    public void setParent(FileAppender<?> appender) {}

    @Override
    public void start() {}

    @Override
    public void stop() {}

    @Override
    public boolean isStarted() {
        return true;
    }
}
