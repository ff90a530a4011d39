package io.tagwell.rest.http;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Ends a request with a problem document. The message is its {@code detail}. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final ObjectNode members;

    public ProblemException(int status, String detail) {
        this(status, detail, Json.object());
    }

    /** @param members added to the document */
    ProblemException(int status, String detail, ObjectNode members) {
        super(detail, null, false, false);
        this.status = status;
        this.members = members;
    }

    public static ProblemException badRequest(String detail) {
        return new ProblemException(400, detail);
    }

    public static ProblemException notFound(String detail) {
        return new ProblemException(404, detail);
    }

    ObjectNode members() {
        return members;
    }

    public int status() {
        return status;
    }
}
