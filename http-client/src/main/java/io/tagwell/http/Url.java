package io.tagwell.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An address to send to. Its text leaves out the query, where people put keys. */
public record Url(URI uri) {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d*)?");

    /** @throws IllegalArgumentException with a message for the operator that does not repeat the address */
    public static Url parse(String text) {
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "Not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + ". Write a space as %20.");
        }
        String authority = uri.getRawAuthority();
        if (authority == null
                || !("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))) {
            throw new IllegalArgumentException("A URL starts with http:// or https:// and a host");
        }
        if (authority.contains("@")) {
            throw new IllegalArgumentException("Give credentials as Username and Password, not in the URL");
        }
        if (uri.getRawFragment() != null) {
            throw new IllegalArgumentException("What follows a # is never sent. Write it as %23.");
        }
        return new Url(uri);
    }

    /** Adds a path and a query to this one's. Whatever they hold, the host stays the same. */
    public Url with(String pathAndQuery) {
        String[] parts = pathAndQuery.split("\\?", 2);
        String path = uri.getRawPath();
        if (!parts[0].isEmpty()) {
            path = path.replaceFirst("/$", "") + (parts[0].startsWith("/") ? "" : "/") + parts[0];
        }
        String query = Stream.of(uri.getRawQuery(), parts.length > 1 ? parts[1] : null)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("&"));
        return parse(uri.getScheme() + "://" + uri.getRawAuthority() + path + (query.isEmpty() ? "" : "?" + query));
    }

    public Optional<String> parameter(String name) {
        return Stream.of(Objects.toString(uri.getRawQuery(), "").split("&"))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst();
    }

    public boolean isEncrypted() {
        return "https".equalsIgnoreCase(uri.getScheme());
    }

    /** Whether what is sent there leaves this machine unencrypted. No name is looked up. */
    public boolean isExposed() {
        return !isEncrypted() && !LOOPBACK.matcher(uri.getRawAuthority()).matches();
    }

    @Override
    public String toString() {
        return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
    }
}
