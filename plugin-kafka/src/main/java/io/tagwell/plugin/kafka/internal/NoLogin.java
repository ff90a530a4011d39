package io.tagwell.plugin.kafka.internal;

import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.Login;
import org.jspecify.annotations.Nullable;

/**
 * Keeps JAAS out. Kafka's login modules add security providers to the whole JVM and never remove them, which would pin
 * this bundle's classes and break the sign-in of its next revision. The client makes this by reflection.
 */
public final class NoLogin implements Login {
    private final Subject subject = new Subject();

    @Override
    public void configure(
            Map<String, ?> properties, String name, Configuration jaas, AuthenticateCallbackHandler handler) {}

    @Override
    public @Nullable LoginContext login() {
        return null;
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String serviceName() {
        return "kafka";
    }

    @Override
    public void close() {}
}
