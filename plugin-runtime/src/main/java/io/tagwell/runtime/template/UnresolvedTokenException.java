package io.tagwell.runtime.template;

/** A token has no value for a row. */
public final class UnresolvedTokenException extends Exception {
    private static final long serialVersionUID = 1;

    UnresolvedTokenException(Token token) {
        super("The token " + token + " has no value", null, false, false);
    }
}
