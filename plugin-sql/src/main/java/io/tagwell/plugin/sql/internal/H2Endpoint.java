package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database file. H2 never sees the operator's URL, whose settings and prefixes can run code and read files: it is
 * given a path and the owner's credentials, and nothing else.
 */
record H2Endpoint(Path path, String user, String password) implements Endpoint {
    private static final String SUFFIX = ".mv.db";
    private static final Pattern URL =
            Pattern.compile("(?i)(?:jdbc:h2:)?+(?:file:)?+((?:[a-z]:)?[^:;=]+)(?:;[\\s;]*+(.*))?");

    static H2Endpoint parse(String text) throws SetupException {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new SetupException("Name a database file, as in " + Vendor.H2.example
                    + ". Servers and databases in memory are not supported");
        }
        Options options = Options.ofSemicolons(url.group(2) == null ? "" : url.group(2));
        String user = options.take("USER").orElse("");
        String password = options.take("PASSWORD").orElse("");
        options.ignore("DB_CLOSE_DELAY", "DB_CLOSE_ON_EXIT");
        options.refuseRest("only USER and PASSWORD may follow the path");
        // H2 takes a backslash for a separator on every system.
        String name = url.group(1).strip().replace('\\', '/').replaceFirst("\\.mv\\.db$", "");
        try {
            return new H2Endpoint(
                    name.startsWith("~/") ? Path.of(System.getProperty("user.home"), name.substring(2)) : Path.of(name),
                    user,
                    password);
        } catch (InvalidPathException e) {
            throw new SetupException("That is no file name: " + e.getReason(), e);
        }
    }

    @Override
    public Database open(Duration timeout, Path home) throws SQLException, SetupException, IOException {
        return H2Database.open(this, file(home), timeout);
    }

    @Override
    public void check(Duration timeout, Path home) throws SQLException, SetupException, IOException {
        Path file = file(home);
        if (Files.exists(file)) {
            H2Database.connectAsOwner(this, file).close();
        }
    }

    static String url(Path file) {
        String name = file.toString();
        return "jdbc:h2:file:" + name.substring(0, name.length() - SUFFIX.length());
    }

    private Path file(Path home) throws SetupException, IOException {
        Path file = withoutLinks(Path.of(home.resolve(path) + SUFFIX));
        if (file.startsWith(withoutLinks(home.resolve("data/catalog")))) {
            throw new SetupException("data/catalog is the hub's own. Name another place, as in " + Vendor.H2.example);
        }
        if (!file.toString().endsWith(SUFFIX) || file.toString().contains(";")) {
            throw new SetupException("H2 cannot open " + file);
        }
        Path existing = nearestExisting(file);
        if (!Files.isWritable(existing) || existing.equals(file) == Files.isDirectory(existing)) {
            throw new SetupException("The hub cannot write " + file);
        }
        return file;
    }

    private static Path withoutLinks(Path path) throws IOException {
        Path absolute = path.toAbsolutePath().normalize();
        Path existing = nearestExisting(absolute);
        return existing.toRealPath().resolve(existing.relativize(absolute));
    }

    private static Path nearestExisting(Path path) {
        Path nearest = path;
        for (Path parent = path.getParent();
                parent != null && !Files.exists(nearest, LinkOption.NOFOLLOW_LINKS);
                parent = parent.getParent()) {
            nearest = parent;
        }
        return nearest;
    }
}
