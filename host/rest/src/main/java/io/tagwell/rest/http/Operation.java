package io.tagwell.rest.http;

import io.tagwell.engine.access.Role;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a resource method, for the OpenAPI document and for access. Every route has one. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Operation {
    /** What it does, in a line. */
    String value();

    /** The status of success. */
    int status() default 200;

    /** Whether it answers without a token. Its path must then have no parameter. */
    boolean open() default false;

    /** Whether an API client's token reaches it. It must then keep to its {@link Caller}'s rights. */
    boolean clients() default false;

    /** The least role that reaches it. */
    Role role() default Role.ADMINISTRATOR;

    /** Whether it keeps to its {@link Caller}'s workspace. If not, whoever is confined to one is refused. */
    boolean confined() default false;

    /** Whether its success needs an audit record, unless it is a GET. False where it changes nothing. */
    boolean audited() default true;

    /** Whether its reply has an {@code ETag} and, unless it is a GET, it honours {@code If-Match}. */
    boolean versioned() default false;
}
