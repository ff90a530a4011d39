package io.tagwell.launcher.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Puts exceptions into words. */
public final class Causes {
    private static final int DEEPEST = 20;

    private Causes() {}

    /** The JDK names only the file in its commonest file errors; this adds what is wrong with it. */
    public static String of(IOException e) {
        if (e instanceof AccessDeniedException) {
            return e.getMessage() + ": permission denied";
        }
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + ": no such file or folder";
        }
        if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + ": a file is in the way";
        }
        return Objects.requireNonNullElse(e.getMessage(), e.toString());
    }

    /** The innermost cause, with its type. */
    public static String root(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; depth < DEEPEST && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root.toString();
    }
}
