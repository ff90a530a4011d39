package io.tagwell.launcher.scaffold;

import java.util.Locale;

/** What a new plugin is. */
public enum PluginKind {
    DESTINATION("Destination", "Example.File"),
    SOURCE("Source", "Example.Folder"),
    DECODER("Decoder", "Example.Pairs");

    private final String noun;
    private final String exampleType;

    PluginKind(String noun, String exampleType) {
        this.noun = noun;
        this.exampleType = exampleType;
    }

    public String exampleType() {
        return exampleType;
    }

    String classSuffix() {
        return noun;
    }

    /** As it is typed, and the folder of its templates. */
    @Override
    public String toString() {
        return noun.toLowerCase(Locale.ROOT);
    }
}
