package io.tagwell.plugin.snowflake.internal;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * An account identifier, in the two spellings that Snowflake wants.
 *
 * @param claim as it stands in a JWT: upper case, and without a locator's region
 */
record Account(String claim, String host) {
    private static final String DOMAIN = ".snowflakecomputing.com";

    /** Takes {@code org-account}, {@code org.account}, a locator with or without its region, or the account's URL. */
    static Account parse(String typed) {
        String name = typed.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^https://", "")
                .replaceFirst(Pattern.quote(DOMAIN) + "/?$", "");
        if (!name.matches("[a-z0-9_-]++(?:\\.[a-z0-9_-]++)*+")) {
            throw new IllegalArgumentException(
                    "An account identifier is myorg-myaccount, or a locator such as xy12345.eu-west-1");
        }
        // A region has a hyphen or is followed by its cloud, and neither an organisation's nor an account's name has
        // one.
        if (name.matches("\\w+\\.\\w+") && !name.endsWith(".privatelink") && !name.endsWith(".global")) {
            name = name.replace('.', '-');
        }
        // A replicated account's address has the id of its group after a hyphen.
        String claim = name.split(name.endsWith(".global") ? "[-.]" : "\\.", 2)[0];
        return new Account(claim.toUpperCase(Locale.ROOT), name.replace('_', '-') + DOMAIN);
    }
}
