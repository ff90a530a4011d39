package io.tagwell.plugin.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pgJDBC URL or an Npgsql string. */
record PostgresEndpoint(String url, Properties properties, Options rest) implements Endpoint {
    private static final String JDBC_EXAMPLE = "jdbc:postgresql://db.example.com:5432/plant?user=hub&password=secret";
    private static final Pattern URL = Pattern.compile("(jdbc:postgresql:[^?@;]*)(?:\\?(.*))?");
    private static final Map<String, String> SSL_MODES = Map.of(
            "disable",
            "disable",
            "allow",
            "allow",
            "prefer",
            "prefer",
            "require",
            "require",
            "verifyca",
            "verify-ca",
            "verifyfull",
            "verify-full");

    static PostgresEndpoint parse(String text) throws SetupException {
        Matcher jdbc = URL.matcher(text);
        Properties properties = new Properties();
        if (jdbc.matches()) {
            Options options = Options.ofQuery(jdbc.group(2), true);
            sslMode(options).ifPresent(mode -> properties.setProperty("sslmode", mode));
            return new PostgresEndpoint(jdbc.group(1), properties, options);
        }
        Options options = Options.ofAdo(text, Vendor.POSTGRESQL, JDBC_EXAMPLE);
        String url = "jdbc:postgresql://" + options.takeHosts(Vendor.POSTGRESQL, "Host", "Server") + "/"
                + URLEncoder.encode(options.take("Database", "DB").orElse(""), UTF_8);
        options.move(properties, "user", "Username", "UserId", "UID");
        options.move(properties, "password", "PWD", "PSW");
        options.move(properties, "currentSchema", "SearchPath");
        options.move(properties, "ApplicationName");
        options.move(properties, "options");
        options.takeNumber("Timeout")
                .ifPresent(seconds -> properties.setProperty("connectTimeout", seconds.toString()));
        options.takeChoice(
                        Map.of("any", "any", "primary", "primary", "readwrite", "primary"),
                        "Any or Primary",
                        "Target Session Attributes")
                .ifPresent(kind -> properties.setProperty("targetServerType", kind));
        readTls(options, properties);
        options.ignore(
                "IncludeErrorDetail", "TcpKeepalive", "Multiplexing", "NoResetOnClose", "MaxAutoPrepare", "Timezone");
        options.refuseRest("remove it, or write a JDBC URL such as " + JDBC_EXAMPLE);
        return new PostgresEndpoint(url, properties, options);
    }

    private static Optional<String> sslMode(Options options) throws SetupException {
        return options.takeChoice(SSL_MODES, "Disable, Allow, Prefer, Require, VerifyCA or VerifyFull", "SSL Mode");
    }

    private static void readTls(Options options, Properties properties) throws SetupException {
        String mode = sslMode(options).orElse("prefer");
        // Older versions of Npgsql take this to mean that the certificate is checked.
        if (!options.takeFlag("Trust Server Certificate").orElse(true) && mode.equals("require")) {
            mode = "verify-full";
        }
        properties.setProperty("sslmode", mode);
        options.move(properties, "sslrootcert", "RootCertificate");
        options.move(properties, "sslcert", "SslCertificate");
        options.move(properties, "sslkey");
        options.move(properties, "sslpassword");
        options.takeChoice(
                        Map.of("disable", "disable", "prefer", "prefer", "require", "require"),
                        "Disable, Prefer or Require",
                        "Channel Binding")
                .ifPresent(binding -> properties.setProperty("channelBinding", binding));
        if (mode.startsWith("verify") && !properties.containsKey("sslrootcert") && !properties.containsKey("sslcert")) {
            // Npgsql trusts the system's authorities, where the driver would look for a file of the user's.
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
    }

    @Override
    public Database open(Duration timeout, Path home) throws SQLException, SetupException {
        return PostgresDatabase.open(this, timeout);
    }
}
