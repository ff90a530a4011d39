package io.tagwell.mqtt;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Says what went wrong in the operator's terms, and whether the set-up or the broker is at fault. */
final class Failures {
    private Failures() {}

    static Exception refused(ConnectOptions options, ReasonCode code) {
        String hint = code.value() == 0x87 ? " (check Username and Password)" : "";
        String message = options.endpoint() + " refused the connection: " + code + hint;
        return code.lasting() ? new SetupException(message) : new UnavailableException(message);
    }

    static Exception connecting(Endpoint endpoint, Throwable cause) {
        String start = "Cannot connect to " + endpoint + ": ";
        if (cause instanceof WebSocket.RefusedException) {
            return new SetupException(start + cause.getMessage(), cause);
        }
        if (cause instanceof SSLException && cause.getCause() instanceof CertificateException certificate) {
            return new SetupException(
                    start + "its TLS certificate is not accepted (check CaCertificate and Host): "
                            + innermost(certificate),
                    cause);
        }
        if (cause instanceof SSLException && !(cause.getCause() instanceof IOException)) {
            return new SetupException(
                    start + "the TLS handshake failed (check Port, TlsVersion and ClientCertificate): "
                            + innermost(cause),
                    cause);
        }
        String why;
        if (cause instanceof UnknownHostException) {
            why = "the host name is not known";
        } else if (cause instanceof SocketTimeoutException || cause instanceof TimeoutException) {
            why = "no answer within ConnectTimeout";
        } else if (cause instanceof EOFException || cause instanceof SSLException) {
            why = "it closed the connection before accepting it; if that lasts, check Protocol, Port and UseTls";
        } else {
            why = innermost(cause);
        }
        return new UnavailableException(start + why, cause);
    }

    static Exception lost(Endpoint endpoint, Throwable cause) {
        String start = "Lost the connection to " + endpoint + ": ";
        if (cause instanceof SocketTimeoutException) {
            return new UnavailableException(start + "it was silent for longer than KeepAlive allows", cause);
        }
        if (cause instanceof EOFException || cause instanceof SocketException || cause instanceof SSLException) {
            return new HangUpException(start + "the other side closed it", cause);
        }
        return new UnavailableException(start + innermost(cause), cause);
    }

    static Exception disconnected(Endpoint endpoint, ReasonCode code) {
        return new HangUpException(endpoint + " ended the connection: " + code, null);
    }

    private static String innermost(Throwable cause) {
        Throwable inner = cause.getCause();
        return inner != null ? innermost(inner) : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }
}
