package io.tagwell.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Names a world. Both names are safe as parts of a path on any system.
 *
 * @param branch may have several parts, as {@code feature/v2} has
 */
public record WorldId(String branch, String domain) implements Comparable<WorldId> {
    public static final String DEFAULT_BRANCH = "main";
    public static final String DEFAULT_DOMAIN = "default";

    private static final int MAX_BRANCH_PARTS = 8;
    private static final int MAX_NAME_BYTES = 200;
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_]([\\p{L}\\p{M}\\p{N}_. ()+-]*[\\p{L}\\p{M}\\p{N}_()+-])?");
    private static final String RULE = " is up to 200 bytes of letters, digits, spaces and _ - . + ( ), starts with a"
            + " letter, a digit or _, and does not end with a dot or a space";

    /** The world that Sparkplug births fill. It has no file. */
    public static final WorldId SPARKPLUG = new WorldId(DEFAULT_BRANCH, "sparkplug");

    /** @throws IllegalArgumentException with a message for the operator, if a name is not legal */
    public WorldId {
        List<String> parts = List.of(branch.split("/", MAX_BRANCH_PARTS));
        if (!parts.stream().allMatch(WorldId::isName)) {
            throw new IllegalArgumentException("A branch has up to 8 parts between slashes, and each" + RULE);
        }
        if (!isName(domain)) {
            throw new IllegalArgumentException("A domain's name" + RULE);
        }
    }

    private static boolean isName(String name) {
        return name.getBytes(UTF_8).length <= MAX_NAME_BYTES
                && NAME.matcher(name).matches();
    }

    /** Reads what {@link #toString} gives: the domain follows the last slash. */
    public static WorldId parse(String path) {
        int slash = path.lastIndexOf('/');
        if (slash < 0) {
            throw new IllegalArgumentException("A world is named <branch>/<domain>, such as main/default");
        }
        return new WorldId(path.substring(0, slash), path.substring(slash + 1));
    }

    /** Its file, relative to the home. */
    public String file() {
        return "config/model/" + this + ".json";
    }

    @Override
    public int compareTo(WorldId other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return branch + "/" + domain;
    }
}
