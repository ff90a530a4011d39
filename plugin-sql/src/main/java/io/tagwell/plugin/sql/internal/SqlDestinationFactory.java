package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import java.sql.SQLException;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** What the four types of SQL destination share. */
public abstract class SqlDestinationFactory implements DestinationFactory {
    /** The destination type {@code PGDG.PostgreSql}. */
    @Component(service = DestinationFactory.class)
    public static final class ForPostgres extends SqlDestinationFactory {
        public ForPostgres() {
            super(Vendor.POSTGRESQL);
        }
    }

    /** The destination type {@code Oracle.MySql}. */
    @Component(service = DestinationFactory.class)
    public static final class ForMySql extends SqlDestinationFactory {
        public ForMySql() {
            super(Vendor.MYSQL);
        }
    }

    /** The destination type {@code Microsoft.SqlServer}. */
    @Component(service = DestinationFactory.class)
    public static final class ForSqlServer extends SqlDestinationFactory {
        public ForSqlServer() {
            super(Vendor.SQL_SERVER);
        }
    }

    /** The destination type {@code H2}. */
    @Component(service = DestinationFactory.class)
    public static final class ForH2 extends SqlDestinationFactory {
        public ForH2() {
            super(Vendor.H2);
        }
    }

    private final Vendor vendor;

    private SqlDestinationFactory(Vendor vendor) {
        this.vendor = vendor;
    }

    @Override
    public final DestinationDescriptor descriptor() {
        String help = vendor == Vendor.H2
                ? "The database file, from the hub's home: "
                : "A JDBC URL or an ADO.NET string, such as ";
        return new DestinationDescriptor(
                vendor.type,
                vendor.displayName,
                List.of(Keys.CONNECTION_STRING.help(help + vendor.example), Keys.COMMAND_TIMEOUT, Keys.EXACTLY_ONCE),
                List.of(Keys.SQL, Keys.TABLE, Keys.KEY_COLUMNS, Keys.SOURCE_COLUMNS, Keys.LATE_ROWS),
                false);
    }

    @Override
    public final void validate(DestinationSetup setup, Problems problems) {
        try {
            endpoint(setup);
        } catch (SetupException e) {
            problems.error(Keys.CONNECTION_STRING.key(), String.valueOf(e.getMessage()));
        }
        setup.subscriptions().forEach(subscription -> new SubscriptionRules(subscription, vendor, problems).check());
    }

    @Override
    public final Destination open(DestinationSetup setup, DestinationContext context) throws Exception {
        try {
            return new SqlDestination(
                    endpoint(setup).open(setup.settings().get(Keys.COMMAND_TIMEOUT), context.home()), setup, context);
        } catch (SQLException e) {
            throw vendor.classify(e).toException(e);
        }
    }

    @Override
    public final void check(DestinationSetup setup, DestinationContext context) throws Exception {
        try {
            endpoint(setup).check(setup.settings().get(Keys.COMMAND_TIMEOUT), context.home());
        } catch (SQLException e) {
            throw vendor.classify(e).toException(e);
        }
    }

    private Endpoint endpoint(DestinationSetup setup) throws SetupException {
        return vendor.endpoint(setup.settings().get(Keys.CONNECTION_STRING));
    }
}
