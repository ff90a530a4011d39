package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.sql.SQLException;
import java.util.Locale;

/** What is known of each kind of database without connecting to one. */
enum Vendor {
    POSTGRESQL("PGDG.PostgreSql", "PostgreSQL", "Host=db.example.com;Database=plant;Username=hub;Password=secret"),
    MYSQL("Oracle.MySql", "MySQL or MariaDB", "Server=db.example.com;Database=plant;User ID=hub;Password=secret"),
    SQL_SERVER(
            "Microsoft.SqlServer",
            "SQL Server",
            "Server=db.example.com,1433;Database=plant;User ID=hub;Password=secret"),
    H2("H2", "H2 database file", "jdbc:h2:./databases/plant");

    final String type;
    final String displayName;

    /** A connection string that works. */
    final String example;

    Vendor(String type, String displayName, String example) {
        this.type = type;
        this.displayName = displayName;
        this.example = example;
    }

    /** @throws SetupException if the connection string cannot work. It says what to write, and quotes no password. */
    Endpoint endpoint(String connectionString) throws SetupException {
        String text = connectionString.strip();
        return switch (this) {
            case POSTGRESQL -> PostgresEndpoint.parse(text);
            case MYSQL -> MySqlEndpoint.parse(text);
            case SQL_SERVER -> SqlServerEndpoint.parse(text);
            case H2 -> H2Endpoint.parse(text);
        };
    }

    Fault classify(SQLException error) {
        return switch (this) {
            case POSTGRESQL -> Fault.ofPostgres(error);
            case MYSQL -> Fault.ofMySql(error);
            case SQL_SERVER -> SqlServerFaults.classify(error);
            case H2 -> Fault.ofH2(error);
        };
    }

    /** The name that a word without quotes stands for. */
    String fold(String word) {
        if (this != POSTGRESQL) {
            return this == H2 ? word.toUpperCase(Locale.ROOT) : word;
        }
        StringBuilder folded = new StringBuilder();
        word.chars().forEach(letter -> folded.append((char) (letter < 128 ? Character.toLowerCase(letter) : letter)));
        return folded.toString();
    }

    /** How a column is spelled when nobody has said: so that, if it can be, it is found without quotes. */
    String spell(String name) {
        return name.codePoints().allMatch(each -> each == '_' || Character.isLetterOrDigit(each)) ? fold(name) : name;
    }

    boolean tellsCaseApart() {
        return this == POSTGRESQL || this == H2;
    }

    /** Whether a change to a table's definition ends the transaction. */
    boolean commitsOnDefinition() {
        return this == MYSQL || this == H2;
    }

    String quote(String name) {
        return switch (this) {
            case MYSQL -> '`' + name.replace("`", "``") + '`';
            case SQL_SERVER -> '[' + name.replace("]", "]]") + ']';
            case POSTGRESQL, H2 -> '"' + name.replace("\"", "\"\"") + '"';
        };
    }
}
