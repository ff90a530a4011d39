package io.tagwell.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tagwell.it.harness.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The boundaries between modules and packages, checked on the classes that the build has made. */
class ArchitectureIT {
    private static final String[] BUILD_ANNOTATIONS = {"org.jspecify..", "org.osgi.annotation.."};

    /** Each module's package, with the others that it may use. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("api", List.of()),
            Map.entry("runtime", List.of("api")),
            Map.entry("store", List.of("api")),
            Map.entry("testkit", List.of("api", "runtime")),
            Map.entry("mqtt", List.of("api")),
            Map.entry("plugin", List.of("api", "mqtt", "http")),
            Map.entry("launcher", List.of()),
            Map.entry("distribution", List.of()),
            Map.entry("engine", List.of("api", "runtime", "store", "launcher.service")),
            Map.entry("broker", List.of("api", "runtime", "store", "engine", "launcher.service")),
            Map.entry("demo", List.of("api", "store", "mqtt", "engine", "launcher.service")),
            Map.entry("rest", List.of("api", "runtime", "store", "engine", "launcher.service")),
            Map.entry("http", List.of("api")));

    private static JavaClasses product;

    @BeforeAll
    static void importEveryModule() throws IOException {
        Matcher modules = Pattern.compile("<module>(.+)</module>")
                .matcher(Files.readString(Distribution.CHECKOUT.resolve("pom.xml")));
        product = new ClassFileImporter()
                .importPaths(modules.results()
                        .map(module -> module.group(1))
                        .filter(module -> !module.equals("benchmarks"))
                        .map(module -> Distribution.CHECKOUT.resolve(module).resolve("target/classes"))
                        .filter(Files::isDirectory)
                        .toList());
    }

    @Test
    void everyClassIsInAModuleWithRules() {
        classes()
                .should()
                .resideInAnyPackage(packages(MAY_USE.keySet().stream()))
                .check(product);
    }

    @Test
    void dependenciesPointOneWay() {
        MAY_USE.forEach((module, others) -> noClasses()
                .that()
                .resideInAPackage("io.tagwell." + module + "..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.tagwell..")
                        .and(not(resideInAnyPackage(packages(Stream.concat(Stream.of(module), others.stream()))))))
                // A partial build has not made every module.
                .allowEmptyShould(true)
                .check(product));
    }

    @Test
    void pluginsDoNotKnowEachOther() {
        slices().matching("io.tagwell.plugin.(*)..")
                .should()
                .notDependOnEachOther()
                .allowEmptyShould(true)
                .check(product);
    }

    @Test
    void pluginApiUsesOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("io.tagwell.api..")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("io.tagwell.api..", "java..", "javax.net..")
                        .or(resideInAnyPackage(BUILD_ANNOTATIONS)))
                .check(product);
    }

    @ParameterizedTest
    @ValueSource(strings = {"engine", "broker", "store", "runtime", "launcher"})
    void packagesHaveNoCycles(String module) {
        slices().matching("io.tagwell." + module + ".(**)")
                .should()
                .beFreeOfCycles()
                .check(product);
    }

    @Test
    void journalKnowsNothingOfHistory() {
        noClasses()
                .that()
                .resideInAnyPackage("io.tagwell.store.journal..", "io.tagwell.store.segment..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.tagwell.store.history..")
                .check(product);
    }

    @Test
    void osgiStaysAtTheEdges() {
        var osgi =
                resideInAnyPackage("org.osgi..", "org.apache.felix..").and(not(resideInAnyPackage(BUILD_ANNOTATIONS)));
        noClasses()
                .that()
                .resideOutsideOfPackages("io.tagwell.launcher..", "io.tagwell..osgi..", "io.tagwell.plugin..")
                .should()
                .dependOnClassesThat(osgi)
                .check(product);
        noClasses()
                .that(resideInAPackage("io.tagwell.plugin..").and(not(resideInAPackage("..osgi.."))))
                .should()
                .dependOnClassesThat(osgi.and(not(resideInAPackage("org.osgi.service.component.annotations"))))
                .allowEmptyShould(true)
                .check(product);
    }

    private static String[] packages(Stream<String> modules) {
        return modules.map(module -> "io.tagwell." + module + "..").toArray(String[]::new);
    }
}
