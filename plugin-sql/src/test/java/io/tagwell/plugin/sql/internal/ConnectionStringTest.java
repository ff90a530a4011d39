package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tagwell.api.SetupException;
import java.sql.Driver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionStringTest {
    @Test
    void adoValuesMayBeQuotedAndTheLastOfAKeyWins() throws Exception {
        PostgresEndpoint endpoint = PostgresEndpoint.parse(
                " HOST = one, ::1,two:1 ;; Port=5433;Database=a b/c;User Id=x;username='o''neil';Password=\"p;=\"\" \";Pooling=true;");
        assertThat(endpoint.url()).isEqualTo("jdbc:postgresql://one:5433,[::1]:5433,two:1/a+b%2Fc");
        assertThat(endpoint.properties())
                .isEqualTo(Map.of("user", "o'neil", "password", "p;=\" ", "sslmode", "prefer"));
    }

    @ParameterizedTest
    @CsvSource({
        "Host=h;SSL Mode=VerifyFull, verify-full",
        "Host=h;SslMode=Require;Trust Server Certificate=true, require",
        "Host=h;SslMode=Require;Trust Server Certificate=false, verify-full",
        "jdbc:postgresql://h/d?SSLMODE=verify-ca, verify-ca"
    })
    void postgresTls(String text, String mode) throws Exception {
        assertThat(PostgresEndpoint.parse(text).properties()).containsEntry("sslmode", mode);
    }

    @ParameterizedTest
    @CsvSource({
        "Server=h, preferred",
        "Server=h;SslMode=None, disable",
        "Server=h;Ssl-Mode=Required, trust",
        "Server=h;SslCa=ca.pem, verify-full",
        "jdbc:mysql://h/d, preferred",
        "jdbc:mariadb://h/d, verify-full",
        "jdbc:mariadb://localhost/d, preferred",
        "jdbc:mysql://h/d?useSSL=false, disable",
        "jdbc:mysql://h/d?useSSL=true&verifyServerCertificate=false, trust",
        "jdbc:mysql://h/d?verifyServerCertificate=true, verify-ca",
        "jdbc:mysql://h/d?sslMode=VERIFY_IDENTITY&useSSL=false, verify-full"
    })
    void mySqlTls(String text, String mode) throws Exception {
        assertThat(MySqlEndpoint.parse(text).properties()).containsEntry("sslMode", mode);
    }

    /** What Microsoft's driver makes of the result, so a name or value that it does not know fails here. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Server=tcp:h,1444;Initial Catalog=d;UID=u;PWD=p | serverName=h portNumber=1444 databaseName=d user=u encrypt=true trustServerCertificate=false",
                "Server=h;Database=d;... | serverName=h databaseName=d encrypt=true",
                "Data Source=.\\SQLEXPRESS;Encrypt=Optional;MultipleActiveResultSets=True | serverName=localhost instanceName=SQLEXPRESS encrypt=false",
                "Server=h;Encrypt=Strict;Host Name In Certificate=c;Connect Timeout=5 | encrypt=strict hostNameInCertificate=c loginTimeout=5",
                "Server=h;Integrated Security=SSPI;User ID=PLANT\\hub;Password=p | integratedSecurity=true authenticationScheme=NTLM domain=PLANT user=hub",
                "Server=h;Trusted_Connection=yes;User ID=hub@PLANT;Password=p | authenticationScheme=JavaKerberos user=hub@PLANT useDefaultJaasConfig=true",
                "jdbc:sqlserver://h;integratedSecurity=true;jaasConfigurationName=keytab | jaasConfigurationName=keytab useDefaultJaasConfig=false",
                "Server=h;Authentication=Active Directory Service Principal;User Id=c;Password=s | authentication=ActiveDirectoryServicePrincipal",
                "jdbc:sqlserver://h:1;database=d;user={a;}}b};TrustServerCertificate=true;packetsize=4096; | serverName=h databaseName=d user=a;}b trustServerCertificate=true packetSize=4096"
            })
    void sqlServer(String text, String expected) throws Exception {
        SqlServerEndpoint endpoint = SqlServerEndpoint.parse(text);
        Driver driver = new SQLServerDriver();
        endpoint.rest().moveRest(endpoint.properties(), driver, endpoint.url());
        assertThat(driver.getPropertyInfo(endpoint.url(), endpoint.properties()))
                .extracting(each -> each.name + "=" + each.value)
                .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
                .contains(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "POSTGRESQL | postgres://u:hunter2@h/d | jdbc:postgresql://",
                "POSTGRESQL | jdbc:postgresql://u:hunter2@h/d | password=secret",
                "POSTGRESQL | jdbc:postgresql://h/d?password=hunter2% | %25",
                "POSTGRESQL | Host=h;Password=a;hunter2 | in quotes",
                "POSTGRESQL | Host=h;Password=hunter2;... | in quotes",
                "POSTGRESQL | Host=h;Password=a;hunter2=b | follows the password",
                "POSTGRESQL | Host=h;SslMod=Require | SslMod",
                "POSTGRESQL | Host=h/d?sslmode=disable | host's name",
                "MYSQL | Server=h;SslMode=Always | VerifyFull",
                "MYSQL | Server=h;Port=x | whole number",
                "SQL_SERVER | Server=(localdb)\\x | Only TCP",
                "SQL_SERVER | Server=h;Encrypt=True;Server Certificate=/c.pem | Encrypt=Strict",
                "SQL_SERVER | Server=np:h | Only TCP",
                "SQL_SERVER | Server=h;Authentication=Active Directory Default | Service Principal",
                "SQL_SERVER | Server=h;Integrated Security=true;User ID=D\\u | Password=",
                "SQL_SERVER | Server=h;Column Encryption Setting=Enabled | Column Encryption Setting"
            })
    void aStringThatCannotWorkSaysWhatToWrite(Vendor vendor, String text, String advice) {
        assertThatThrownBy(() -> vendor.endpoint(text))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("hunter2");
    }
}
