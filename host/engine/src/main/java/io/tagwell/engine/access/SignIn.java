package io.tagwell.engine.access;

/** How an attempt to sign in ended: with a {@link Principal}, or {@link Refused}. */
public sealed interface SignIn permits Principal, SignIn.Refused {
    /** Why not. */
    enum Refused implements SignIn {
        CREDENTIALS_REQUIRED("credentials are required, since Broker:Anonymous lists no filter"),
        BAD_CREDENTIALS("the user name or password is wrong, or the token has ended"),
        DISABLED("the client is disabled"),
        THROTTLED("too many wrong passwords have come from this address"),
        BUSY("the password cannot be checked just now");

        private final String words;

        Refused(String words) {
            this.words = words;
        }

        /** The reason, fit to tell the client. */
        public String words() {
            return words;
        }
    }
}
