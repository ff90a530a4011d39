package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.it.plugins.idle.IdleDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The start script, and what it starts. */
class DistributionIT {
    @RegisterExtension
    final Hub hub = new Hub();

    @TempDir
    private Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-Xmx48m", "-Xms256m -XX:+UseParallelGC"})
    void javaOptionsOverrideTheDefaults(String options) throws Exception {
        Output output = Output.of(Distribution.command(Distribution.SCRIPT, Map.of("JAVA_OPTS", options), "--version"));
        assertThat(output.out()).startsWith("Tagwell ");
        assertThat(output.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_402-b06, is Java 8.", "11.0.22+7, is Java 11.", "'', has no bin/java"})
    void missingOrOldJavaGetsOneLine(String version, String message) throws Exception {
        if (!version.isEmpty()) {
            Path java = Files.createDirectory(temp.resolve("bin")).resolve("java");
            Files.writeString(java, "#!/bin/sh\necho 'openjdk full version \"" + version + "\"' >&2\n");
            Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        }
        Output output =
                Output.of(Distribution.command(Distribution.SCRIPT, Map.of("JAVA_HOME", temp.toString()), "serve"));
        assertThat(output.exitCode()).isOne();
        assertThat(output.err().lines()).singleElement().asString().contains(message, "needs Java 17");
    }

    @Test
    void loadsAPluginThatBndBuiltAgainstTheShippedApi() throws Exception {
        byte[] jar = PluginJars.build("test.idle", "1.0.0", IdleDecoder.class);
        hub.deploy("idle.jar", jar).launch().awaitLog("Started test.idle 1.0.0 from deploy/idle.jar");
        hub.deploy("idle.jar", PluginJars.withHeader(jar, "Bundle-Version", "1.1.0"));
        hub.awaitLog("Started test.idle 1.1.0");
        hub.deploy(
                "idle.jar",
                PluginJars.build(
                        "test.idle",
                        "2.0.0",
                        IdleDecoder.class,
                        "Import-Package: com.fasterxml.jackson.core,!org.jspecify.*,*"));
        hub.awaitLog("it needs the package com.fasterxml.jackson.core");
        hub.stop();
    }
}
