package io.tagwell.plugin.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import java.net.URLDecoder;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a connection string. Each is taken by whatever understands it, so that none is overlooked. */
final class Options {
    private record Option(String shown, String value) {}

    private static final Pattern URI = Pattern.compile("(?i)jdbc:.*|[a-z]+://.*", Pattern.DOTALL);
    private static final String ADO_VALUE =
            "\"(?<double>(?:[^\"]|\"\")*+)\"|'(?<single>(?:[^']|'')*+)'|(?<bare>(?![\"'])[^;]*+)";
    private static final Pattern ADO_PAIR = pair(ADO_VALUE);
    private static final Pattern BRACED_PAIR = pair("\\{(?<braced>(?:[^}]|}})*+)}|(?<bare>(?!\\{)[^;]*+)");

    /** Keys that tune a .NET client, and mean nothing for one long-lived connection. */
    private static final String[] CLIENT_TUNING = {
        "Pooling",
        "MinPoolSize",
        "MinimumPoolSize",
        "MaxPoolSize",
        "MaximumPoolSize",
        "ConnectionLifetime",
        "ConnectionIdleLifetime",
        "ConnectionIdleTimeout",
        "ConnectionPruningInterval",
        "ConnectionReset",
        "LoadBalanceTimeout",
        "PoolBlockingPeriod",
        "Enlist",
        "AutoEnlist",
        "PersistSecurityInfo",
        "Keepalive",
        "CommandTimeout",
        "DefaultCommandTimeout"
    };

    private final Map<String, Option> options = new LinkedHashMap<>();

    /** The next key may be the rest of a password that needed quotes. */
    private boolean afterPassword;

    private Options() {}

    private static Pattern pair(String value) {
        return Pattern.compile("[\\s;]*+(?<key>(?:[^=;]|==)++)=\\s*+(?:" + value + ")\\s*+(?:;[\\s;]*+|$)");
    }

    /** Reads an ADO.NET string. */
    static Options ofAdo(String text, Vendor vendor, String jdbcExample) throws SetupException {
        if (URI.matcher(text).matches()) {
            throw new SetupException(
                    "This is no URL for " + vendor.displayName + ". Write " + jdbcExample + " or " + vendor.example);
        }
        Options read = ofPairs(text, ADO_PAIR, "quotes", pair -> {
            if (pair.group("double") != null) {
                return pair.group("double").replace("\"\"", "\"");
            }
            return pair.group("single") != null
                    ? pair.group("single").replace("''", "'")
                    : pair.group("bare").strip();
        });
        read.ignore(CLIENT_TUNING);
        return read;
    }

    /** Reads what follows the first semicolon of a JDBC URL. */
    static Options ofSemicolons(String text) throws SetupException {
        return ofPairs(
                text,
                BRACED_PAIR,
                "braces",
                pair -> pair.group("braced") != null
                        ? pair.group("braced").replace("}}", "}")
                        : pair.group("bare").strip());
    }

    private static Options ofPairs(String text, Pattern pattern, String wrapping, Function<Matcher, String> value)
            throws SetupException {
        Options read = new Options();
        Matcher pair = pattern.matcher(text);
        for (int at = 0; at < text.length(); at = pair.end()) {
            if (!pair.region(at, text.length()).lookingAt()) {
                // Bridge's published example ends in three dots, which hide no key.
                if (!read.afterPassword && text.substring(at).strip().equals("...")) {
                    break;
                }
                throw new SetupException("Part " + (read.options.size() + 1)
                        + " is not key=value. Put a value that holds a semicolon in " + wrapping);
            }
            read.put(pair.group("key").strip(), value.apply(pair));
        }
        return read;
    }

    /** Reads what follows the question mark of a JDBC URL. */
    static Options ofQuery(@Nullable String query, boolean percentEncoded) throws SetupException {
        Options read = new Options();
        for (String part : query == null || query.isEmpty() ? new String[0] : query.split("&+")) {
            String[] pair = part.split("=", 2);
            // A key on its own switches something on.
            String value = pair.length == 2 ? pair[1] : "true";
            try {
                read.put(pair[0], percentEncoded ? URLDecoder.decode(value, UTF_8) : value);
            } catch (IllegalArgumentException e) {
                throw new SetupException("Write a percent sign as %25");
            }
        }
        return read;
    }

    private void put(String key, String value) {
        options.remove(plain(key));
        options.put(plain(key), new Option(afterPassword ? "that follows the password" : "'" + key + "'", value));
        afterPassword = plain(key).matches(".*password|pwd|psw");
    }

    static String plain(String word) {
        return word.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
    }

    /** Removes a key under all its names, and gives the value that came last, unless that is empty. */
    Optional<String> take(String... names) {
        List<String> wanted = Arrays.stream(names).map(Options::plain).toList();
        String value = "";
        for (String key : List.copyOf(options.keySet())) {
            if (wanted.contains(key)) {
                value = requireNonNull(options.remove(key)).value();
            }
        }
        return Optional.of(value).filter(text -> !text.isEmpty());
    }

    void ignore(String... names) {
        Arrays.stream(names).map(Options::plain).forEach(options::remove);
    }

    /** Takes a key as a driver's property, whose own name counts as one of the key's. */
    void move(Properties to, String property, String... otherNames) {
        take(Stream.concat(Stream.of(property), Arrays.stream(otherNames)).toArray(String[]::new))
                .ifPresent(value -> to.setProperty(property, value));
    }

    Optional<Boolean> takeFlag(String... names) throws SetupException {
        return takeChoice(
                Map.of("true", true, "yes", true, "sspi", true, "false", false, "no", false), "true or false", names);
    }

    <T> Optional<T> takeChoice(Map<String, T> meanings, String advice, String... names) throws SetupException {
        Optional<String> typed = take(names);
        Optional<T> meaning = typed.map(text -> meanings.get(plain(text)));
        if (typed.isPresent() && meaning.isEmpty()) {
            throw new SetupException(names[0] + " cannot be '" + typed.get() + "' here: write " + advice);
        }
        return meaning;
    }

    Optional<Integer> takeNumber(String... names) throws SetupException {
        Optional<String> typed = take(names);
        if (typed.isPresent() && !typed.get().matches("\\d{1,6}")) {
            throw new SetupException(names[0] + " must be a whole number");
        }
        return typed.map(Integer::valueOf);
    }

    /** Takes a list of hosts, and gives it as a URL has it. */
    String takeHosts(Vendor vendor, String... names) throws SetupException {
        Optional<Integer> port = takeNumber("Port");
        StringJoiner hosts = new StringJoiner(",");
        for (String typed : take(names).orElse("").split(",")) {
            String host = typed.strip().matches("[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*")
                    ? "[" + typed.strip() + "]"
                    : typed.strip();
            if (!host.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?")) {
                throw new SetupException(names[0] + " must be a host's name or address, as in " + vendor.example);
            }
            hosts.add(port.isEmpty() || host.matches(".*:\\d+") ? host : host + ":" + port.get());
        }
        return hosts.toString();
    }

    /** A key that is passed over might have been the one that asks for TLS. */
    void refuseRest(String advice) throws SetupException {
        if (!options.isEmpty()) {
            throw new SetupException(
                    "The key " + options.values().iterator().next().shown() + " is not supported: " + advice);
        }
    }

    /** Gives the remaining keys to the driver, as it spells them. It would pass over any other in silence. */
    void moveRest(Properties to, Driver driver, String url) throws SQLException, SetupException {
        for (DriverPropertyInfo known : driver.getPropertyInfo(url, new Properties())) {
            move(to, known.name);
        }
        refuseRest("the driver does not know it");
    }
}
