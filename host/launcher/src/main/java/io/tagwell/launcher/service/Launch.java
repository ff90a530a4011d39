package io.tagwell.launcher.service;

import java.nio.file.Path;

/** How this process was started. The launcher registers it as a service before it starts any bundle. */
public interface Launch {
    /** The home folder, absolute. When serving, it exists and this process holds its lock. */
    Path home();

    /** The unpacked archive, which is only read. */
    Path installation();

    /** The product's version. */
    String version();

    /** False for {@code validate}: then nothing may be written to the home, and no port opened. */
    boolean serving();

    /** Whether it serves the demo, which makes its own first user. */
    default boolean demo() {
        return false;
    }

    /** Shows a line on the terminal and keeps it out of the log, for a secret that the operator needs. */
    void tell(String line);

    /** Ends the process with exit code 1, showing this one line: for a port in use, or data that cannot be opened. */
    void abort(String reason);
}
