package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

/** Takes a new password: unseen and twice from a terminal, or else as the first line of standard input. */
final class PasswordPrompt {
    private PasswordPrompt() {}

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
    static String read() throws IOException {
        Console console = System.console();
        if (console == null) {
            String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            if (line == null) {
                throw new IOException("Give the password on standard input.");
            }
            return line;
        }
        char[] password = console.readPassword("New password: ");
        if (password == null || !Arrays.equals(password, console.readPassword("Once more: "))) {
            throw new IOException("The two passwords differ.");
        }
        return new String(password);
    }
}
