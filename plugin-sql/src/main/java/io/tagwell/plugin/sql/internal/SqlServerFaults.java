package io.tagwell.plugin.sql.internal;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** What SQL Server's errors mean. By number: most have a state such as S0001. */
final class SqlServerFaults {
    /** RAISERROR with a text has this number, and THROW any from here on. */
    private static final int FIRST_USER_ERROR = 50_000;

    private static final int SYNTAX_SEVERITY = 15;

    /** A refusal by Entra or the Kerberos server, which has no number. */
    private static final Pattern REFUSED_SIGN_IN = Pattern.compile("AADSTS\\d|Cannot login with Kerberos principal");

    private SqlServerFaults() {}

    static Fault classify(SQLException error) {
        return switch (error.getErrorCode()) {
            // A number that cannot be converted, or does not fit.
            case 220, 232, 234, 235, 236, 237, 244, 245, 248, 292, 293, 294, 8114, 8115 -> Fault.ROW;
            // Likewise a time, or a GUID.
            case 210, 241, 242, 289, 295, 296, 298, 517, 535, 542, 8169 -> Fault.ROW;
            // Too long for its column, row or index.
            case 511, 1946, 2628, 8152 -> Fault.ROW;
            // A constraint, rule or view refuses it, or a trigger has rolled it back.
            case 513, 515, 547, 550, 2601, 2627, 3609, 8672 -> Fault.ROW;
            // An expression has no result for its values.
            case 512, 536, 537, 3623, 8134, 13609 -> Fault.ROW;
            case 206, 257, 260, 402, 529, 8116, 8117 -> Fault.TYPE_MISMATCH;
            case 208 -> Fault.MISSING_TABLE;
            // The statement is wrong.
            case 102, 156, 195, 207, 209, 213, 264, 319, 334, 468, 2812, 4104, 8003, 8120, 10713 -> Fault.SETUP;
            // The table cannot be made, or written in this way.
            case 271, 272, 273, 306, 358, 544, 545, 1088, 1701, 1702, 2760, 8101, 8102 -> Fault.SETUP;
            // A right is missing, or the login or its address is refused.
            case 229, 230, 262, 297, 300, 916, 18452, 18456, 18470, 18486, 18487, 18488, 40615 -> Fault.SETUP;
            default -> ofUnlisted(error);
        };
    }

    private static Fault ofUnlisted(SQLException error) {
        if (error.getErrorCode() >= FIRST_USER_ERROR) {
            return Fault.ROW;
        }
        boolean syntax = error instanceof SQLServerException server
                && server.getSQLServerError() != null
                && server.getSQLServerError().getErrorSeverity() == SYNTAX_SEVERITY;
        return syntax
                        || REFUSED_SIGN_IN
                                .matcher(String.valueOf(error.getMessage()))
                                .find()
                ? Fault.SETUP
                : Fault.OUTAGE;
    }
}
