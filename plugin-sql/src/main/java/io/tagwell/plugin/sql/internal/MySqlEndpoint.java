package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Connector/J or MariaDB URL, or a MySqlConnector string. MariaDB's driver serves them all. */
record MySqlEndpoint(String url, Properties properties, Options rest) implements Endpoint {
    /** TLS if the server has it. The driver has no such mode. */
    static final String PREFERRED = "preferred";

    private static final String JDBC_EXAMPLE = "jdbc:mysql://db.example.com:3306/plant?user=hub&password=secret";
    private static final Pattern URL = Pattern.compile("jdbc:(mysql|mariadb)://([^?@;/()]+)(?:/([^?;]*))?(?:\\?(.*))?");
    private static final Pattern LOOPBACK = Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    private static final Map<String, String> SSL_MODES = Map.of(
            "none",
            "disable",
            "disable",
            "disable",
            "disabled",
            "disable",
            PREFERRED,
            PREFERRED,
            "required",
            "trust",
            "trust",
            "trust",
            "verifyca",
            "verify-ca",
            "verifyfull",
            "verify-full",
            "verifyidentity",
            "verify-full");

    static MySqlEndpoint parse(String text) throws SetupException {
        Matcher jdbc = URL.matcher(text);
        Properties properties = new Properties();
        if (jdbc.matches()) {
            boolean mariadb = jdbc.group(1).equals("mariadb");
            Options options = Options.ofQuery(jdbc.group(4), !mariadb);
            if (jdbc.group(3) != null && !jdbc.group(3).isEmpty()) {
                properties.setProperty("database", jdbc.group(3));
            }
            options.move(properties, "trustStore", "trustCertificateKeyStoreUrl");
            options.move(properties, "trustStorePassword", "trustCertificateKeyStorePassword");
            options.move(properties, "keyStore", "clientCertificateKeyStoreUrl");
            options.move(properties, "keyStorePassword", "clientCertificateKeyStorePassword");
            readTls(
                    options,
                    properties,
                    mariadb && !LOOPBACK.matcher(jdbc.group(2)).matches());
            options.ignore(
                    "serverTimezone", "useUnicode", "characterEncoding", "rewriteBatchedStatements", "autoReconnect");
            return new MySqlEndpoint("jdbc:mariadb://" + jdbc.group(2) + "/", properties, options);
        }
        Options options = Options.ofAdo(text, Vendor.MYSQL, JDBC_EXAMPLE);
        String hosts =
                options.takeHosts(Vendor.MYSQL, "Server", "Host", "DataSource", "Address", "Addr", "NetworkAddress");
        options.move(properties, "database", "InitialCatalog");
        options.move(properties, "user", "UserId", "Username", "Uid");
        options.move(properties, "password", "pwd");
        options.move(properties, "serverRsaPublicKeyFile");
        options.move(properties, "keyStore", "CertificateFile");
        options.move(properties, "keyStorePassword", "CertificatePassword");
        options.takeFlag("AllowPublicKeyRetrieval")
                .ifPresent(allow -> properties.setProperty("allowPublicKeyRetrieval", allow.toString()));
        options.takeNumber("Connection Timeout", "ConnectTimeout")
                .ifPresent(seconds -> properties.setProperty("connectTimeout", Integer.toString(seconds * 1000)));
        options.take("TlsVersion")
                .ifPresent(versions -> properties.setProperty(
                        "enabledSslProtocolSuites",
                        versions.replaceAll("\\s", "").replaceAll("(?i)tlsv?1\\.?(\\d)", "TLSv1.$1")));
        readTls(options, properties, false);
        options.ignore(
                "CharSet",
                "CharacterSet",
                "AllowUserVariables",
                "ConvertZeroDateTime",
                "AllowZeroDateTime",
                "TreatTinyAsBoolean",
                "UseCompression",
                "ApplicationName",
                "GuidFormat");
        options.refuseRest("remove it, or write a JDBC URL such as " + JDBC_EXAMPLE);
        return new MySqlEndpoint("jdbc:mariadb://" + hosts + "/", properties, options);
    }

    /** @param verifiesUnasked whether the string's own driver would verify the server when nothing is said */
    private static void readTls(Options options, Properties properties, boolean verifiesUnasked) throws SetupException {
        options.move(properties, "serverSslCert", "SslCa", "CACertificateFile");
        Optional<String> named =
                options.takeChoice(SSL_MODES, "Disabled, Preferred, Required, VerifyCA or VerifyFull", "SslMode");
        Optional<Boolean> use = options.takeFlag("useSSL");
        boolean require = options.takeFlag("requireSSL").orElse(false);
        Optional<Boolean> verify = options.takeFlag("verifyServerCertificate");
        boolean trust = options.takeFlag("trustServerCertificate").orElse(false) || !verify.orElse(true);
        String mode = verifiesUnasked || properties.containsKey("serverSslCert") ? "verify-full" : PREFERRED;
        if (verify.orElse(false)) {
            mode = "verify-ca";
        } else if (trust) {
            mode = "trust";
        } else if (require || use.orElse(false)) {
            mode = "verify-full";
        }
        properties.setProperty("sslMode", named.orElse(require || use.orElse(true) ? mode : "disable"));
    }

    @Override
    public Database open(Duration timeout, Path home) throws SQLException, SetupException {
        return MySqlDatabase.open(this, timeout);
    }
}
