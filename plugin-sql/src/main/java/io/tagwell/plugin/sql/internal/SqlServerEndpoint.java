package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A URL of Microsoft's JDBC driver, or a SqlClient string. */
record SqlServerEndpoint(String url, Properties properties, Options rest) implements Endpoint {
    private static final String PREFIX = "jdbc:sqlserver://";
    private static final String JDBC_EXAMPLE =
            PREFIX + "db.example.com:1433;databaseName=plant;user=hub;password=secret";
    private static final Pattern SERVER = Pattern.compile(
            "(?i)(?:tcp:)?([\\w.-]+|\\(local\\)|\\[?\\p{XDigit}*+:\\p{XDigit}*+:[\\p{XDigit}:]*+]?)(?:\\\\([\\w$#]+))?(?:\\s*,\\s*(\\d{1,5}))?");
    private static final Map<String, String> ENCRYPTION = Map.of(
            "true",
            "true",
            "yes",
            "true",
            "mandatory",
            "true",
            "false",
            "false",
            "no",
            "false",
            "optional",
            "false",
            "strict",
            "strict");
    private static final Map<String, String> SIGN_INS = Map.of(
            "notspecified", "NotSpecified",
            "sqlpassword", "SqlPassword",
            "activedirectorypassword", "ActiveDirectoryPassword",
            "activedirectoryserviceprincipal", "ActiveDirectoryServicePrincipal");

    static SqlServerEndpoint parse(String text) throws SetupException {
        boolean jdbc = text.startsWith(PREFIX);
        String[] parts = text.split(";[\\s;]*", 2);
        Options options = jdbc
                ? Options.ofSemicolons(parts.length == 2 ? parts[1] : "")
                : Options.ofAdo(text, Vendor.SQL_SERVER, JDBC_EXAMPLE);
        Properties properties = new Properties();
        options.move(properties, "databaseName", "Database", "InitialCatalog");
        options.move(properties, "applicationName", "App");
        options.takeNumber("Connect Timeout", "ConnectionTimeout", "Timeout", "loginTimeout")
                .ifPresent(seconds -> properties.setProperty("loginTimeout", seconds.toString()));
        properties.setProperty(
                "encrypt",
                options.takeChoice(ENCRYPTION, "True, False or Strict", "Encrypt")
                        .orElse("true"));
        properties.setProperty(
                "trustServerCertificate",
                options.takeFlag("TrustServerCertificate").orElse(false).toString());
        options.move(properties, "hostNameInCertificate");
        options.move(properties, "serverCertificate");
        if (properties.containsKey("serverCertificate") && !"strict".equals(properties.getProperty("encrypt"))) {
            throw new SetupException("The driver compares Server Certificate only with Encrypt=Strict. Write that, or"
                    + " trust the certificate's authority with trustStore= in a JDBC URL");
        }
        readSignIn(options, properties);
        if (jdbc) {
            return new SqlServerEndpoint(parts[0], properties, options);
        }
        readServer(options, properties);
        options.move(properties, "failoverPartner");
        options.move(properties, "applicationIntent");
        options.move(properties, "workstationID", "WSID");
        options.takeFlag("MultiSubnetFailover")
                .ifPresent(many -> properties.setProperty("multiSubnetFailover", many.toString()));
        options.ignore("MultipleActiveResultSets", "PacketSize", "ConnectRetryCount", "ConnectRetryInterval");
        options.refuseRest("remove it, or write a JDBC URL such as " + JDBC_EXAMPLE);
        return new SqlServerEndpoint(PREFIX, properties, options);
    }

    private static void readServer(Options options, Properties properties) throws SetupException {
        Matcher server = SERVER.matcher(options.take("Server", "DataSource", "Address", "Addr", "NetworkAddress")
                .orElse(""));
        if (!server.matches()) {
            throw new SetupException(
                    "Write Server=host, host,port or host\\instance. Only TCP works here: no named pipes, shared memory or LocalDB");
        }
        String host = server.group(1).replaceAll("[\\[\\]]", "");
        properties.setProperty("serverName", host.equals(".") || host.equalsIgnoreCase("(local)") ? "localhost" : host);
        if (server.group(3) != null) {
            properties.setProperty("portNumber", server.group(3));
        } else if (server.group(2) != null) {
            properties.setProperty("instanceName", server.group(2));
        }
    }

    private static void readSignIn(Options options, Properties properties) throws SetupException {
        options.move(properties, "user", "UserId", "UID", "userName");
        options.move(properties, "password", "PWD");
        options.move(properties, "serverSpn");
        options.takeChoice(
                        SIGN_INS,
                        "Active Directory Service Principal, with the client ID as User ID and its secret as Password; "
                                + "or Active Directory Password; or Sql Password",
                        "Authentication")
                .ifPresent(kind -> properties.setProperty("authentication", kind));
        if (!options.takeFlag("Integrated Security", "Trusted_Connection").orElse(false)) {
            return;
        }
        String[] account = properties.getProperty("user", "").split("\\\\", 2);
        String scheme = options.takeChoice(
                        Map.of("ntlm", "NTLM", "javakerberos", "JavaKerberos"),
                        "NTLM or JavaKerberos",
                        "authenticationScheme")
                .orElse(account[0].isEmpty() || account[0].contains("@") ? "JavaKerberos" : "NTLM");
        properties.setProperty("integratedSecurity", "true");
        properties.setProperty("authenticationScheme", scheme);
        if (scheme.equals("JavaKerberos")) {
            options.move(properties, "jaasConfigurationName");
            // Unless false, the driver ignores that name. If false, it installs a configuration for the whole process.
            properties.setProperty(
                    "useDefaultJaasConfig", Boolean.toString(!properties.containsKey("jaasConfigurationName")));
        } else if (!properties.containsKey("password")) {
            throw new SetupException("NTLM needs the account's password: write User ID=DOMAIN\\name;Password=secret");
        } else if (account.length == 2) {
            properties.setProperty("domain", account[0]);
            properties.setProperty("user", account[1]);
        }
    }

    @Override
    public Database open(Duration timeout, Path home) throws SQLException, SetupException {
        return SqlServerDatabase.open(this, timeout);
    }
}
