package io.tagwell.rest.http;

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

    /** Whether an API client's token reaches it. It must then keep to its {@link Caller}'s rights, and its path have no parameter. */
    boolean clients() default false;
}
