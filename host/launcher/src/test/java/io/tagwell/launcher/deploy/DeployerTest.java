package io.tagwell.launcher.deploy;

import static io.tagwell.launcher.fixture.TestJar.plugin;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.Probe;
import io.tagwell.launcher.fixture.HangingComponent;
import io.tagwell.launcher.fixture.ProbeComponent;
import io.tagwell.launcher.fixture.TestJar;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Deployment.RefusedException;
import io.tagwell.launcher.service.Deployment.State;
import io.tagwell.launcher.service.Launch;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;
import org.slf4j.Logger;
import picocli.CommandLine;

class DeployerTest {
    private DeployerRig rig;

    @BeforeEach
    void start(@TempDir Path root) throws Exception {
        rig = new DeployerRig(root);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void deployedJarReplacesTheShippedOneUntilItIsDeleted() throws Exception {
        assertThat(rig.answers()).containsExactly("acme 1.0.0");
        rig.drop("My Plugin.JAR", plugin("acme", "0.9.0"));
        assertThat(rig.answers()).containsExactly("acme 0.9.0");
        assertThat(rig.listed()).containsExactly("deploy/My Plugin.JAR 0.9.0 ACTIVE");
        rig.drop("My Plugin.JAR", plugin("acme;singleton:=true", "2.0.0"));
        rig.drop("My Plugin.JAR", plugin("acme;singleton:=true", "2.0.1"));
        assertThat(rig.answers()).containsExactly("acme 2.0.1");
        rig.remove("My Plugin.JAR");
        assertThat(rig.answers()).containsExactly("acme 1.0.0");
        assertThat(rig.listed()).containsExactly("plugins/tagwell-plugin-acme.jar 1.0.0 ACTIVE");
        assertThat(rig.failures).isEmpty();
    }

    @Test
    void watchesTheFolderByItself() throws Exception {
        rig.deployer.watch();
        plugin("other", "1.0.0").writeTo(rig.deploy.resolve("other.jar"));
        await().until(() -> rig.listed().contains("deploy/other.jar 1.0.0 ACTIVE"));
        Files.delete(rig.deploy.resolve("other.jar"));
        await().until(() -> rig.listed().size() == 1);
        assertThat(rig.answers()).containsExactly("acme 1.0.0");
    }

    @Test
    void leavesAGrowingFileAloneAndIgnoresWhatIsNoJar() throws Exception {
        byte[] jar = plugin("acme", "2.0.0").bytes();
        Files.write(rig.deploy.resolve("._acme.jar"), new byte[1]);
        Files.write(rig.deploy.resolve("acme.jar.part"), new byte[1]);
        for (int length = 0; length < jar.length; length += 500) {
            Files.write(rig.deploy.resolve("acme.jar"), Arrays.copyOf(jar, length));
            rig.deployer.look();
        }
        rig.drop("acme.jar", jar);
        assertThat(rig.answers()).containsExactly("acme 2.0.0");
        assertThat(rig.failures).isEmpty();
    }

    static Stream<Arguments> unfit() {
        byte[] whole = plugin("acme", "3.0.0").bytes();
        byte[] noise = new byte[50_000];
        new Random(1).nextBytes(noise);
        byte[] flipped = plugin("acme", "3.0.0").entry("noise", noise).bytes();
        flipped[flipped.length / 2] ^= 1;
        return Stream.of(
                arguments("half-copied", Arrays.copyOf(whole, whole.length / 2)),
                arguments("half-copied", new byte[0]),
                arguments("noise does not match its checksum", flipped),
                arguments("not an OSGi bundle", new TestJar().bytes()),
                arguments(
                        "Bundle-SymbolicName is not a name",
                        plugin("../acme", "3.0.0").bytes()),
                arguments("Bundle-Version is three", plugin("acme", "three").bytes()),
                arguments(
                        "one of the hub's own bundles",
                        plugin("io.tagwell.engine", "3.0.0").bytes()),
                arguments(
                        "one of the hub's own bundles",
                        plugin("org.apache.felix.framework", "3.0.0").bytes()),
                arguments(
                        "a fragment",
                        next().header("Fragment-Host", "io.tagwell.engine").bytes()),
                arguments(
                        "needs the package org.absent,",
                        next().imports("org.absent").bytes()),
                arguments(
                        "needs the package io.tagwell.engine,",
                        next().imports("io.tagwell.engine").bytes()),
                arguments(
                        "needs the package com.example.json,",
                        next().imports("com.example.json").bytes()),
                arguments(
                        "package io.tagwell.launcher.service,",
                        next().imports("io.tagwell.launcher.service").bytes()),
                arguments(
                        "requires the bundle system.bundle",
                        next().header("Require-Bundle", "system.bundle").bytes()),
                arguments(
                        "built for plugin API 2.0.0, and this hub has 1.0.0",
                        next().imports("io.tagwell.api;version=\"[2.0,3)\"").bytes()),
                arguments(
                        "needs Java 99",
                        next().header("Require-Capability", "osgi.ee;filter:=\"(&(osgi.ee=JavaSE)(version=99))\"")
                                .bytes()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unfit")
    void unfitJarNeverDisturbsTheRunningVersion(String reason, byte[] jar) throws Exception {
        rig.drop("acme.jar", plugin("acme", "2.0.0"));
        List<Bundle> before = rig.installedPlugins();
        rig.drop("acme.jar", jar);
        assertTurnedAway(reason);
        assertThat(rig.installedPlugins()).isEqualTo(before);
    }

    static Stream<Arguments> failing() {
        String reference = "<reference name='db' interface='javax.sql.DataSource'/>";
        return Stream.of(
                arguments("failed to start: java.lang.IllegalStateException: no licence", next().probe("fail-start")),
                arguments("probe failed: java.lang.IllegalStateException: no licence", next().probe("fail-activate")),
                arguments("com.example.Absent", next().component("com.example.Absent", "")),
                arguments("cannot be read", next().entry("OSGI-INF/probe.xml", "<scr:".getBytes(UTF_8))),
                arguments(
                        "needs the service javax.sql.DataSource",
                        next().component(ProbeComponent.class.getName(), reference)),
                arguments(
                        "its own copy of the plugin API",
                        next().imports("org.slf4j").with(Probe.class)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("failing")
    void jarThatFailsToStartIsRolledBack(String reason, TestJar jar) throws Exception {
        rig.drop("acme.jar", plugin("acme", "2.0.0"));
        rig.drop("acme.jar", jar);
        assertTurnedAway(reason);
        assertThat(rig.installedPlugins()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hang-start", "hang-activate"})
    void jarThatHangsIsRolledBackAndRemovedOnceItReturns(String behaviour) throws Exception {
        rig.deadline = Duration.ofSeconds(2);
        rig.restart();
        rig.drop("acme.jar", next().probe(behaviour));
        assertThat(rig.failures).containsExactly("deploy/acme.jar was turned away: it did not start within 2 s");
        assertThat(rig.listed()).contains("plugins/tagwell-plugin-acme.jar 1.0.0 ACTIVE");
        rig.drop("acme.jar", plugin("acme", "4.0.0"));
        assertThat(rig.listed()).containsExactly("deploy/acme.jar 4.0.0 ACTIVE");
        rig.release.countDown();
        await().until(() -> rig.installedPlugins().size() == 1);
        assertThat(rig.answers()).containsExactly("acme 4.0.0");
    }

    @Test
    void workingComponentsOfAHungPluginAreWithdrawn() throws Exception {
        rig.deadline = Duration.ofSeconds(2);
        rig.restart();
        String hanging = """
                <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="hanging" init="1">
                  <implementation class="%s"/>
                </scr:component>""".formatted(HangingComponent.class.getName());
        rig.drop(
                "acme.jar",
                next().with(HangingComponent.class)
                        .entry("OSGI-INF/hanging.xml", hanging.getBytes(UTF_8))
                        .header("Service-Component", "OSGI-INF/probe.xml,OSGI-INF/hanging.xml"));
        assertThat(rig.failures).singleElement().asString().contains("did not start");
        await().ignoreExceptions().until(() -> rig.answers().equals(List.of("acme 1.0.0")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hang-stop", "fail-stop"})
    void pluginThatWillNotStopIsStillReplaced(String behaviour) throws Exception {
        rig.deadline = Duration.ofSeconds(2);
        rig.restart();
        rig.drop("acme.jar", next().probe(behaviour));
        rig.drop("acme.jar", plugin("acme", "4.0.0"));
        assertThat(rig.answers()).containsExactly("acme 4.0.0");
    }

    @Test
    void lastGoodVersionSurvivesARestartUnderABrokenFile() throws Exception {
        rig.drop("acme.jar", plugin("acme", "2.0.0"));
        rig.drop("acme.jar", next().probe("fail-activate"));
        rig.failures.clear();
        rig.restart();
        assertTurnedAway("no licence");
        Files.delete(rig.deploy.resolve("acme.jar"));
        rig.restart();
        assertThat(rig.answers()).containsExactly("acme 1.0.0");
        assertThat(rig.files("state/accepted")).isEmpty();
    }

    @Test
    void ofTwoFilesWithOneNameTheLastDroppedRunsEvenAfterARestart() throws Exception {
        rig.drop("b.jar", plugin("acme", "3.0.0"));
        rig.drop("a.jar", plugin("acme", "2.0.0"));
        Files.setLastModifiedTime(rig.deploy.resolve("a.jar"), FileTime.fromMillis(0));
        rig.restart();
        assertThat(rig.answers()).containsExactly("acme 2.0.0");
        rig.remove("a.jar");
        assertThat(rig.answers()).containsExactly("acme 3.0.0");
    }

    @Test
    void fileThatBecomesAnotherPluginGivesUpTheFirst() throws Exception {
        rig.drop("x.jar", plugin("acme", "2.0.0"));
        rig.drop("x.jar", plugin("other", "5.0.0"));
        assertThat(rig.answers()).containsExactlyInAnyOrder("acme 1.0.0", "other 5.0.0");
    }

    @Test
    void touchingOrCopyingTheSameJarAgainRestartsNothing() throws Exception {
        byte[] jar = plugin("acme", "2.0.0").bytes();
        rig.drop("acme.jar", jar);
        List<Bundle> before = rig.installedPlugins();
        rig.drop("acme.jar", new byte[3]);
        rig.drop("acme.jar", jar);
        assertThat(rig.installedPlugins()).isEqualTo(before);
        assertThat(rig.listed()).containsExactly("deploy/acme.jar 2.0.0 ACTIVE");
    }

    @Test
    void pluginsAndTheHostCannotReachEachOther() throws Exception {
        String own = ProbeComponent.class.getPackageName();
        rig.drop("acme.jar", next().header("DynamicImport-Package", "*").header("Export-Package", own));
        Bundle plugin = rig.installedPlugins().get(0);
        assertThat(plugin.loadClass("org.slf4j.Logger")).isEqualTo(Logger.class);
        assertThat(plugin.loadClass("java.sql.Driver")).isEqualTo(java.sql.Driver.class);
        assertThat(plugin.loadClass("javax.net.ssl.SSLContext")).isEqualTo(SSLContext.class);
        for (Class<?> hidden : List.of(Launch.class, Deployer.class, ObjectMapper.class, CommandLine.class)) {
            assertThatThrownBy(() -> plugin.loadClass(hidden.getName())).isInstanceOf(ClassNotFoundException.class);
        }
        Bundle engine = Stream.of(rig.context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().equals("io.tagwell.engine"))
                .findFirst()
                .orElseThrow();
        assertThat(engine.loadClass(Launch.class.getName())).isEqualTo(Launch.class);
        assertThatThrownBy(() -> engine.loadClass(ProbeComponent.class.getName()))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void classLoadersOfReplacedVersionsAreCollected() throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            loaders.add(new WeakReference<>(
                    rig.installedPlugins().get(0).adapt(BundleWiring.class).getClassLoader()));
            rig.drop("acme.jar", plugin("acme", "2.0." + i));
        }
        await().until(() -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.get() == null);
        });
    }

    @Test
    void uploadTakesThePlaceOfItsNamesakesAndNoOtherFile() throws Exception {
        rig.drop("acme.jar", plugin("other", "1.0.0"));
        assertThat(upload(plugin("acme", "2.0.0")).file()).isEqualTo("deploy/acme-2.jar");
        rig.drop("later.jar", plugin("acme", "3.0.0"));
        assertThat(upload(plugin("acme", "4.0.0")).state()).isEqualTo(State.ACTIVE);
        List<Bundle> afterUpload = rig.installedPlugins();
        rig.settle();
        assertThat(rig.installedPlugins()).isEqualTo(afterUpload);
        assertThat(rig.files("deploy")).containsExactlyInAnyOrder("acme.jar", "later.jar");
        rig.restart();
        assertThat(rig.answers()).containsExactlyInAnyOrder("acme 4.0.0", "other 1.0.0");
    }

    @Test
    void refusedUploadLeavesNothingBehind() throws Exception {
        assertThatThrownBy(() -> upload(next().probe("fail-start")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("no licence");
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                return length;
            }
        };
        assertThatThrownBy(() -> rig.deployer.upload(endless)).hasMessageContaining("limit of 256 MiB");
        assertThat(rig.answers()).containsExactly("acme 1.0.0");
        assertThat(rig.files("deploy")).isEmpty();
        assertThat(rig.files("state/incoming")).isEmpty();
    }

    @Test
    void stoppedPluginStaysStoppedUntilStartedOrReplaced() throws Exception {
        assertThat(rig.deployer.stop("acme").orElseThrow().state()).isEqualTo(State.STOPPED);
        rig.restart();
        rig.drop("acme.jar", next().probe("fail-start"));
        assertThat(rig.answers()).isEmpty();
        assertThat(rig.deployer.start("acme").orElseThrow().state()).isEqualTo(State.ACTIVE);
        assertThat(rig.deployer.stop("acme")).isPresent();
        rig.drop("acme.jar", plugin("acme", "2.0.0"));
        rig.restart();
        assertThat(rig.answers()).containsExactly("acme 2.0.0");
        assertThat(rig.deployer.stop("../absent")).isEmpty();
        assertThat(rig.deployer.start("absent")).isEmpty();
    }

    @Test
    void deletingRemovesEveryFileOfTheNameButNeverAShippedOne() throws Exception {
        rig.drop("a.jar", plugin("acme", "2.0.0"));
        rig.drop("b.jar", plugin("acme", "2.1.0"));
        rig.drop("c.jar", next().imports("org.absent"));
        assertThat(rig.deployer.delete("acme")).isTrue();
        assertThat(rig.files("deploy")).isEmpty();
        assertThat(rig.listed()).containsExactly("plugins/tagwell-plugin-acme.jar 1.0.0 ACTIVE");
        assertThatThrownBy(() -> rig.deployer.delete("acme")).hasMessageContaining("shipped");
        assertThat(rig.deployer.delete("absent")).isFalse();
    }

    private void assertTurnedAway(String reason) throws Exception {
        assertThat(rig.answers()).containsExactly("acme 2.0.0");
        assertThat(rig.deployer.bundles()).extracting(b -> b.state()).containsExactly(State.ACTIVE, State.FAILED);
        assertThat(rig.deployer.bundles().get(1).error()).contains(reason);
        assertThat(rig.failures)
                .singleElement()
                .asString()
                .startsWith("deploy/acme.jar was turned away")
                .contains(reason);
    }

    private Deployment.PluginBundle upload(TestJar jar) throws Exception {
        return rig.deployer.upload(new ByteArrayInputStream(jar.bytes()));
    }

    private static TestJar next() {
        return plugin("acme", "3.0.0");
    }
}
