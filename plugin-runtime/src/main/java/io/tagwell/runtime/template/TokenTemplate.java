package io.tagwell.runtime.template;

import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting.Shape;
import io.tagwell.api.settings.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A parsed template: literal text around tokens. Immutable. */
public final class TokenTemplate implements Template {
    private static final Pattern CURLY_TOKEN = Pattern.compile(
            "\\{(instanceUri|propertyUri|typeUri|branch|domain|subscription|subscriptionName)}",
            Pattern.CASE_INSENSITIVE);

    /** Hears of each value that had to be changed to be legal. */
    @FunctionalInterface
    public interface Listener {
        Listener NONE = (token, value, result) -> {};

        void changed(Token token, String value, String result);
    }

    private final String text;
    private final Shape.Tokens shape;
    private final List<Token> tokens;
    /** One more than there are tokens. */
    private final List<String> literals;

    private TokenTemplate(String text, Shape.Tokens shape, List<Token> tokens, List<String> literals) {
        this.text = text;
        this.shape = shape;
        this.tokens = List.copyOf(tokens);
        this.literals = List.copyOf(literals);
    }

    /** An address of any length. */
    public static TokenTemplate parse(String text, Escaping escaping) {
        return parse(text, new Shape.Tokens(escaping, Shape.Role.ADDRESS, Integer.MAX_VALUE));
    }

    /** @throws IllegalArgumentException with a message for the operator */
    public static TokenTemplate parse(String text, Shape.Tokens shape) {
        Matcher curly = CURLY_TOKEN.matcher(text);
        if (curly.find()) {
            throw new IllegalArgumentException(
                    curly.group() + " is not a token: tokens are written in square brackets, as in [instance.uri]");
        }
        List<Token> tokens = new ArrayList<>();
        List<String> literals = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            if (text.startsWith("[[", at) || text.startsWith("]]", at)) {
                literal.append(next);
                at += 2;
            } else if (next == '[' && isClosed(text, at)) {
                int end = text.indexOf(']', at);
                tokens.add(Token.parse(text.substring(at + 1, end)));
                literals.add(literal.toString());
                literal.setLength(0);
                at = end + 1;
            } else if (next == '[' || next == ']') {
                throw new IllegalArgumentException("The " + next + " at character " + (at + 1)
                        + " has no partner: write " + next + next + " for a literal bracket");
            } else {
                literal.append(next);
                at++;
            }
        }
        literals.add(literal.toString());
        return new TokenTemplate(text, shape, tokens, literals);
    }

    /** Whether the next bracket after this opening one closes it. */
    private static boolean isClosed(String text, int opening) {
        int closing = text.indexOf(']', opening);
        return closing > 0 && text.lastIndexOf('[', closing) == opening;
    }

    public List<Token> tokens() {
        return tokens;
    }

    /** Whether its result can depend on an instance's values. */
    public boolean readsProperties() {
        return tokens.stream().anyMatch(token -> !token.builtInOnly());
    }

    /** Whether a row may go without it. */
    public boolean isKey() {
        return shape.role() == Shape.Role.KEY;
    }

    /** @throws UnresolvedTokenException if a token has no value */
    public String resolve(TokenValues values) throws UnresolvedTokenException {
        return resolve(values, Listener.NONE);
    }

    /** @throws UnresolvedTokenException if a token has no value */
    public String resolve(TokenValues values, Listener listener) throws UnresolvedTokenException {
        Escaping escaping = shape.escaping();
        StringBuilder result = new StringBuilder(literals.get(0));
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String value = values.of(token);
            if (value == null) {
                throw new UnresolvedTokenException(token);
            }
            boolean alreadyLegal = token.source() == Token.Source.TOPIC && escaping == Escaping.MQTT_TOPIC;
            boolean keepSlashes = token.source() == Token.Source.TOPIC;
            String legal = alreadyLegal ? value : Escaper.escape(value, escaping, keepSlashes);
            if (escaping == Escaping.URL_PATH && result.indexOf("?") >= 0) {
                // In a query these four, which a path keeps, would end the value or change it.
                legal = legal.replace("&", "%26")
                        .replace("=", "%3D")
                        .replace("+", "%2B")
                        .replace(";", "%3B");
            }
            // Dots for slashes are what a device id is meant to have.
            if (!legal.equals(value) && !(keepSlashes && legal.equals(value.replace('/', '.')))) {
                listener.changed(token, value, legal);
            }
            result.append(legal).append(literals.get(i + 1));
        }
        return result.substring(0, Math.min(result.length(), shape.maxLength()));
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public String literalText() {
        return String.join("", literals);
    }

    @Override
    public boolean variesByInstance() {
        return tokens.stream().map(Token::source).anyMatch(s -> s == Token.Source.INSTANCE || s == Token.Source.TOPIC);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TokenTemplate that && text.equals(that.text) && shape.equals(that.shape);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
