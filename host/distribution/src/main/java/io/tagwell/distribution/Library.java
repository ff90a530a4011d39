package io.tagwell.distribution;

import java.util.List;

/**
 * Someone else's work in the installation.
 *
 * @param ecosystem the type of its package URL: {@code maven} or {@code npm}
 * @param group its Maven group or npm scope, if it has one
 * @param licence an SPDX expression
 * @param places the files of the installation that are it or hold it
 * @param notices the licence and notice files that it comes with
 */
record Library(
        String ecosystem,
        String group,
        String name,
        String version,
        String licence,
        String owner,
        List<String> places,
        List<String> notices) {
    String purl() {
        return "pkg:" + ecosystem + "/" + (group.isEmpty() ? "" : group.replace("@", "%40") + "/") + name + "@"
                + version;
    }

    String title() {
        return (group.isEmpty() ? "" : group + (ecosystem.equals("npm") ? "/" : ":")) + name + " " + version;
    }
}
