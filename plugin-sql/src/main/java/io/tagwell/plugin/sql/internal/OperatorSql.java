package io.tagwell.plugin.sql.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A subscription's {@code Sql}: what it reads and does, and its text with {@code {{source}}} filled in. */
final class OperatorSql {
    private static final Token EDGE = new Token(Token.Kind.SIGN, ";", 0, 0);

    /** What may follow a table in place of its alias. */
    private static final String[] CLAUSES = {
        "ON",
        "USING",
        "WHERE",
        "JOIN",
        "INNER",
        "LEFT",
        "RIGHT",
        "FULL",
        "CROSS",
        "OUTER",
        "NATURAL",
        "STRAIGHT_JOIN",
        "GROUP",
        "HAVING",
        "WINDOW",
        "ORDER",
        "LIMIT",
        "OFFSET",
        "FETCH",
        "FOR",
        "UNION",
        "EXCEPT",
        "INTERSECT",
        "RETURNING",
        "SET",
        "OPTION",
        "INSERT",
        "UPDATE",
        "DELETE",
        "MERGE",
        "SELECT",
        "END"
    };

    /** What starts one of MariaDB's compound statements, whose semicolons do not end it. */
    private static final String[] COMPOUNDS = {"BEGIN", "DECLARE", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR"};

    private final String text;
    private final Vendor vendor;
    private final List<String> definitions = new ArrayList<>();
    private final List<Token> tokens;

    /** The text before, between and after the places of the source. */
    private final List<String> pieces = new ArrayList<>();

    OperatorSql(String sql, Vendor vendor) {
        this.text = sql;
        this.vendor = vendor;
        List<Token> all = Token.scan(sql, vendor);
        int first = 0;
        for (int at = 0;
                vendor.commitsOnDefinition()
                        && at < all.size()
                        && all.get(first).is("CREATE");
                at++) {
            if (all.get(at).kind() == Token.Kind.SOURCE || all.get(at).is("TEMPORARY")) {
                break;
            } else if (all.get(at).is(";")) {
                definitions.add(
                        sql.substring(all.get(first).start(), all.get(at).start()));
                first = at + 1;
            }
        }
        tokens = all.subList(first, all.size());
        cutIntoPieces(sql);
    }

    private void cutIntoPieces(String sql) {
        StringBuilder piece = new StringBuilder();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = token(at);
            piece.append(sql, at == 0 ? token.start() : token(at - 1).end(), token.start());
            if (token.kind() == Token.Kind.SOURCE) {
                pieces.add(piece.toString());
                boolean isTable = token(at - 1).is("FROM", "JOIN", "USING", ",");
                piece = new StringBuilder(isTable && aliasAfter(at).isEmpty() ? " AS source " : " ");
                continue;
            }
            piece.append(sql, token.start(), token.end());
            if (token.is("?")) {
                piece.append('?');
            } else if (vendor != Vendor.SQL_SERVER
                    && starts(at, "MERGE")
                    && !token(at + 1).is("INTO")) {
                piece.append(" INTO");
            }
        }
        // SQL Server demands that a MERGE ends with one.
        pieces.add(piece
                + (vendor == Vendor.SQL_SERVER && !token(tokens.size() - 1).is(";") ? ";" : ""));
    }

    private Token token(int at) {
        return at >= 0 && at < tokens.size() ? tokens.get(at) : EDGE;
    }

    private boolean starts(int at, String... keywords) {
        return token(at - 1).is(";") && token(at).is(keywords);
    }

    private boolean anywhere(IntPredicate test) {
        return IntStream.range(0, tokens.size()).anyMatch(test);
    }

    private boolean has(String... keywords) {
        return anywhere(at -> token(at).is(keywords) && !token(at - 1).is("."));
    }

    private Optional<String> aliasAfter(int source) {
        Token next = token(source + 1);
        if (next.is("AS")) {
            return Optional.of(token(source + 2).text());
        }
        return next.isName() && !next.is(CLAUSES) ? Optional.of(next.text()) : Optional.empty();
    }

    /** Why it cannot run. */
    Optional<String> fault() {
        if (anywhere(at -> token(at).kind() == Token.Kind.UNCLOSED || token(at).is("`"))) {
            return Optional.of("A quote is opened and never closed");
        } else if (sources() == 0) {
            return Optional.of(
                    "The statement must read its rows from {{source}}, as in INSERT INTO readings SELECT * FROM {{source}}");
        } else if (vendor != Vendor.POSTGRESQL && has("?")) {
            return Optional.of("Nothing is bound to a question mark: read the values from {{source}}");
        } else if (anywhere(this::endsTransaction)) {
            return Optional.of("Each batch is one transaction, which the statement must not begin or end"
                    + (vendor.commitsOnDefinition()
                            ? ". Here a change of definition ends it too: only CREATE, at the very start, is possible"
                            : ""));
        }
        return Optional.empty();
    }

    private boolean endsTransaction(int at) {
        return starts(at, "COMMIT", "ROLLBACK", "START")
                || (token(at).is("BEGIN", "COMMIT", "ROLLBACK") && token(at + 1).is("TRAN", "TRANSACTION", "WORK"))
                || (starts(at, "BEGIN") && token(at + 1).is(";"))
                || (vendor.commitsOnDefinition()
                        && starts(at, "CREATE", "ALTER", "DROP", "TRUNCATE", "RENAME", "LOCK")
                        && !token(at + 1).is("TEMPORARY"));
    }

    /** Opening {@code CREATE} statements that cannot be part of a batch's transaction, and so run once before. */
    List<String> definitions() {
        return definitions;
    }

    /** What is sent at a time. MySQL keeps the warnings of one statement only, so there each goes alone. */
    List<OperatorSql> parts() {
        if (vendor != Vendor.MYSQL) {
            return List.of(this);
        }
        List<OperatorSql> parts = new ArrayList<>();
        for (int first = 0, end = 0; first < tokens.size(); first = ++end) {
            boolean compound = token(first).is(COMPOUNDS) || token(first + 1).is(":");
            while (end < tokens.size() && (compound || !token(end).is(";"))) {
                end++;
            }
            if (end > first) {
                parts.add(new OperatorSql(
                        text.substring(token(first).start(), token(end - 1).end()), vendor));
            }
        }
        return parts;
    }

    int sources() {
        return pieces.size() - 1;
    }

    String with(String source) {
        return String.join(source, pieces);
    }

    /** Whether it can replace what a table holds. */
    boolean updates() {
        return has("UPDATE", "DELETE") || anywhere(at -> starts(at, "REPLACE")) || (has("MERGE") && !has("MATCHED"));
    }

    /** Whether what a row does depends on the rows before it. */
    boolean needsTurns() {
        return updates()
                || has("MERGE")
                || anywhere(at -> token(at).is("EXISTS") && token(at + 1).is("("));
    }

    boolean names(String column) {
        return anywhere(at -> token(at).isName() && token(at).text().equalsIgnoreCase(column));
    }

    boolean selectsEverything() {
        return anywhere(at -> token(at).is("*") && token(at - 1).is("SELECT", "DISTINCT", ".", ","));
    }

    /** The names that a column of the source needs, so that it is found with quotes or without. */
    List<String> spellings(String column) {
        List<String> used = tokens.stream()
                .filter(token -> vendor.tellsCaseApart()
                        && token.isName()
                        && token.text().equalsIgnoreCase(column))
                .map(token -> token.name(vendor))
                .distinct()
                .toList();
        return used.isEmpty() ? List.of(vendor.spell(column)) : used;
    }

    /** The columns that it reads through an alias of the source. */
    List<String> aliasedColumns() {
        Set<String> aliases = IntStream.range(0, tokens.size())
                .filter(at -> token(at).kind() == Token.Kind.SOURCE)
                .mapToObj(at -> aliasAfter(at).orElse("source"))
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
        return IntStream.range(0, tokens.size())
                .filter(at -> token(at).isName()
                        && token(at - 1).is(".")
                        && aliases.contains(token(at - 2).text()))
                .mapToObj(at -> token(at).text())
                .distinct()
                .toList();
    }

    /** The first table that it seems to write. It may turn out to be an alias. */
    Optional<TableName> target() {
        return IntStream.range(0, tokens.size())
                .filter(at -> token(at).is("INTO", "MERGE", "UPDATE", "INSERT")
                        && !token(at + 1).is("INTO", "IGNORE"))
                .boxed()
                .findFirst()
                .flatMap(at -> TableName.startOf(tokens.subList(at + 1, tokens.size()), vendor));
    }
}
