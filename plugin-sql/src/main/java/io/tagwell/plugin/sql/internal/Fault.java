package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.security.cert.CertificateException;
import java.sql.SQLException;

/** What a database's error means for the rows. An error that is not known sets no row aside. */
enum Fault {
    /** Some row can never be taken. */
    ROW,
    /** A column of the source is not of the type that the statement needs. */
    TYPE_MISMATCH,
    MISSING_TABLE,
    /** The operator has something to mend. */
    SETUP,
    /** Down, busy, full or read-only. */
    OUTAGE;

    static Fault ofPostgres(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        return switch (state) {
            // An index entry that is too long; a view's check; a trigger's own exception.
            case "54000", "44000", "P0001" -> ROW;
            case "42804", "42883", "42846" -> TYPE_MISMATCH;
            case "42P01" -> MISSING_TABLE;
            case "08004", "54011" -> SETUP;
            default -> ofStandardClass(state);
        };
    }

    static Fault ofH2(SQLException error) {
        return switch (error.getErrorCode()) {
            case 90003, 90004, 90008, 90053 -> ROW;
            case 90110 -> TYPE_MISMATCH;
            case 42102, 42103, 42104 -> MISSING_TABLE;
            case 21002,
                    90012,
                    90015,
                    90016,
                    90022,
                    90030,
                    90036,
                    90040,
                    90048,
                    90049,
                    90059,
                    90079,
                    90096,
                    90138,
                    50100 -> SETUP;
            default -> ofStandardClass(String.valueOf(error.getSQLState()));
        };
    }

    private static Fault ofStandardClass(String state) {
        return switch (state.substring(0, Math.min(2, state.length()))) {
            case "21", "22", "23" -> ROW;
            case "07", "0A", "28", "3D", "3F", "42" -> SETUP;
            default -> OUTAGE;
        };
    }

    /** By number: many of these have the state HY000. */
    static Fault ofMySql(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1048,
                    1062,
                    1242,
                    1263,
                    1264,
                    1265,
                    1292,
                    1365,
                    1366,
                    1367,
                    1369,
                    1406,
                    1411,
                    1451,
                    1452,
                    1526,
                    1586,
                    1644,
                    1690,
                    3140,
                    3141,
                    3156,
                    3819,
                    4025 -> ROW;
            case 1146 -> MISSING_TABLE;
            case 1044,
                    1045,
                    1046,
                    1049,
                    1052,
                    1054,
                    1060,
                    1064,
                    1071,
                    1117,
                    1118,
                    1136,
                    1142,
                    1143,
                    1166,
                    1227,
                    1267,
                    1305,
                    1364,
                    1698 -> SETUP;
            default -> OUTAGE;
        };
    }

    /** The exception that tells the host what to show. Either way it keeps the rows. */
    Exception toException(SQLException error) {
        String message = String.valueOf(error.getMessage());
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return new SetupException("The server's certificate is not trusted: " + message, error);
            }
        }
        return this == OUTAGE || this == ROW
                ? new UnavailableException(message, error)
                : new SetupException(message, error);
    }
}
