package io.tagwell.launcher.cli;

import io.tagwell.launcher.deploy.Durable;
import io.tagwell.launcher.text.Causes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The places in a home folder that the launcher uses. */
record Home(Path root) {
    static final String DEFAULT = "var";

    Home {
        root = root.toAbsolutePath().normalize();
    }

    Path config() {
        return root.resolve("config");
    }

    Path deploy() {
        return root.resolve("deploy");
    }

    Path logs() {
        return root.resolve("logs");
    }

    Path data() {
        return root.resolve("data");
    }

    Path adminToken() {
        return root.resolve("config/admin.token");
    }

    /** Where the REST bundle writes its address once it listens. */
    Path httpUrl() {
        return data().resolve("http.url");
    }

    /** There from the beginning of a restore to its end. */
    Path restoreMark() {
        return root.resolve("restore.incomplete");
    }

    void refuseHalfRestored() throws IOException {
        if (Files.exists(restoreMark())) {
            throw new IOException("A restore into " + root
                    + " has not finished. If it is no longer running, empty the folder and restore again.");
        }
    }

    /** Creates the folders and takes the home for this process, until the result is closed or the process ends. */
    Closeable claim() throws IOException {
        refuseHalfRestored();
        FileChannel lock;
        try {
            prepare();
            lock = FileChannel.open(data().resolve("hub.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new IOException(
                    "The home " + root + " cannot be written by " + System.getProperty("user.name") + " ("
                            + Causes.of(e) + "). Mend that, or choose another --home.",
                    e);
        }
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException("Another hub is running on " + root + ". Stop it, or choose another --home.");
        }
        return lock;
    }

    private void prepare() throws IOException {
        if (!Files.isDirectory(root)) {
            Durable.createFolders(root);
        }
        for (Path folder : List.of(data(), deploy(), logs(), config())) {
            if (!Files.isDirectory(folder)) {
                makeFolder(folder);
                Durable.sync(root);
            }
        }
        // A run by root leaves files that the usual user cannot write, and the log would fail in silence.
        for (Path path : List.of(data(), logs(), logs().resolve("tagwell.log"))) {
            if (Files.exists(path)) {
                path.getFileSystem().provider().checkAccess(path, AccessMode.WRITE);
            }
        }
    }

    /** On Windows every user may write to most new folders, and what is in deploy/ runs with the hub's rights. */
    private static void makeFolder(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(folder);
        } else {
            PrivateFiles.createFolder(folder);
        }
    }
}
