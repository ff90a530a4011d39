package io.tagwell.plugin.kafka.internal;

import io.tagwell.http.AccessTokens;
import java.util.Map;

/** How the hub says who it is, by SASL. */
sealed interface SignIn {
    String mechanism();

    record Password(String mechanism, String user, String password) implements SignIn {
        @Override
        public String toString() {
            return user + " by " + mechanism;
        }
    }

    record Token(AccessTokens.Grant grant, Map<String, String> extensions) implements SignIn {
        @Override
        public String mechanism() {
            return "OAUTHBEARER";
        }
    }
}
