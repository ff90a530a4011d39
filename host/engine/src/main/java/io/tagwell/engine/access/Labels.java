package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for ids, names and chosen secrets. Each throws {@link ConfigException.Invalid}. */
final class Labels {
    private static final Pattern TEXT = Pattern.compile("[^\\p{Cc}\\p{Cs}\\uFFFD]{1,256}");
    private static final Pattern WORKSPACE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    /** No colon, by which an audit record tells a token from a user. */
    private static final Pattern USER = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} .'@_+-]{0,63}");

    private Labels() {}

    static String userName(String typed) {
        if (!USER.matcher(typed.strip()).matches()) {
            throw new ConfigException.Invalid(
                    "name", "Give 1 to 64 letters, digits, spaces and . ' @ _ + -, starting with a letter or digit");
        }
        return typed.strip();
    }

    /** The workspace that one of this role is confined to, or null if none is given. */
    static @Nullable String confinement(Role role, @Nullable String typed) {
        if (typed == null || typed.isBlank()) {
            return null;
        }
        checkWorkspace("workspace", typed.strip());
        if (role == Role.ADMINISTRATOR) {
            throw new ConfigException.Invalid("workspace", "An administrator cannot be confined to a workspace");
        }
        return typed.strip();
    }

    static void checkText(String path, String text) {
        if (!TEXT.matcher(text).matches()) {
            throw new ConfigException.Invalid(path, "Give 1 to 256 characters, with no control character");
        }
    }

    static void checkId(String id) {
        checkText("id", id);
        if (!id.equals(id.strip()) || id.equals(".") || id.equals("..")) {
            throw new ConfigException.Invalid("id", "An id cannot start or end with a space, or be one or two dots");
        }
    }

    static void checkWorkspace(String path, String id) {
        if (!WORKSPACE.matcher(id).matches()) {
            throw new ConfigException.Invalid(
                    path,
                    "A workspace's id has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit");
        }
    }
}
