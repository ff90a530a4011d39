package io.tagwell.http;

/** Where a token endpoint wants the client's credentials. */
public enum ClientAuthentication {
    BASIC,
    BODY
}
