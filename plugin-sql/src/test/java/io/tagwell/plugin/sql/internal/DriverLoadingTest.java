package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.testkit.Setups;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverLoadingTest {
    @ParameterizedTest
    @ValueSource(strings = {"ForPostgres", "ForMySql", "ForSqlServer", "ForH2"})
    void describingAndValidatingLoadNoDriver(String type) throws Exception {
        List<String> drivers = new ArrayList<>();
        URL classes = Vendor.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader bundle =
                new URLClassLoader(new URL[] {classes}, getClass().getClassLoader()) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                        if (name.matches("(org\\.(h2|postgresql|mariadb)|com\\.microsoft)\\..*")) {
                            drivers.add(name);
                        }
                        return name.startsWith(Vendor.class.getPackageName()) && findLoadedClass(name) == null
                                ? findClass(name)
                                : super.loadClass(name, resolve);
                    }
                }) {
            DestinationFactory factory =
                    (DestinationFactory) bundle.loadClass(SqlDestinationFactory.class.getName() + "$" + type)
                            .getConstructor()
                            .newInstance();
            String example = Arrays.stream(Vendor.values())
                    .filter(vendor -> vendor.type.equals(factory.descriptor().type()))
                    .findFirst()
                    .orElseThrow()
                    .example;
            String config =
                    "{'ConnectionString': '%s', 'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#', 'Table': 't'}}}"
                            .formatted(example);
            assertThat(Setups.problems(factory, config).all()).isEmpty();
        }
        assertThat(drivers).isEmpty();
    }
}
