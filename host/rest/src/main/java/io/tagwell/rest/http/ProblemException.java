package io.tagwell.rest.http;

/** Ends a request with a problem document. The message is its {@code detail}. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public ProblemException(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    public static ProblemException badRequest(String detail) {
        return new ProblemException(400, detail);
    }

    public static ProblemException notFound(String detail) {
        return new ProblemException(404, detail);
    }

    int status() {
        return status;
    }
}
