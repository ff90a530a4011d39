package io.tagwell.engine.config;

import java.io.IOException;
import java.util.Optional;

/** Encrypts the password of history's database, which a move to another store needs after the settings have lost it. */
public interface PasswordKeeper {
    /** Keeps none. */
    PasswordKeeper NONE = new PasswordKeeper() {
        @Override
        public String seal(String password) {
            return "";
        }

        @Override
        public Optional<String> open(String sealed) {
            return Optional.empty();
        }
    };

    /** Empty if the environment owns it, since it must then not be written anywhere. */
    String seal(String password) throws IOException;

    Optional<String> open(String sealed);
}
