package io.tagwell.plugin.sql.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A table's name, after those of its schema and database if they were given. */
record TableName(Vendor vendor, List<String> parts) {
    /** Reads a name as it would be written in a statement. */
    static Optional<TableName> parse(String text, Vendor vendor) {
        List<Token> tokens = Token.scan(text, vendor);
        return startOf(tokens, vendor).filter(name -> 2 * name.parts.size() - 1 == tokens.size());
    }

    static Optional<TableName> startOf(List<Token> tokens, Vendor vendor) {
        List<String> parts = new ArrayList<>();
        for (int at = 0;
                at < tokens.size()
                        && tokens.get(at).isName()
                        && (at == 0 || tokens.get(at - 1).is("."));
                at += 2) {
            parts.add(tokens.get(at).name(vendor));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(new TableName(vendor, parts));
    }

    String quoted() {
        return parts.stream().map(vendor::quote).collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
