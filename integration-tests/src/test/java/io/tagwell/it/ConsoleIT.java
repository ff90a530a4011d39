package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Playwright tests in {@code host/console/e2e} against a new hub. */
class ConsoleIT {
    @RegisterExtension
    final Hub hub = new Hub();

    @Test
    @Timeout(540)
    void wholeJobsWorkInABrowser(@TempDir Path folder) throws Exception {
        hub.environment("settings__Ingest__Decoders__0__TopicFilter", "owned/#")
                .environment("settings__Ingest__Decoders__0__Format", "Json")
                .start()
                .awaitLog("#/setup?token=");
        Reply page = hub.rest().send(hub.rest().anonymous("/")).expect(200);
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        hub.rest().send(hub.rest().anonymous("/assets/../../README.md")).expect(400);

        String setupLink = Pattern.compile("http\\S+#/setup\\S+")
                .matcher(hub.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Path plugin = Files.write(folder.resolve("file.jar"), FileRows.plugin("1.0.0"));
        ProcessBuilder playwright = new ProcessBuilder("npm", "--silent", "test")
                .directory(Distribution.CHECKOUT.resolve("host/console").toFile());
        playwright
                .environment()
                .putAll(Map.of(
                        "TAGWELL_URL", hub.url(),
                        "TAGWELL_TOKEN", hub.token(),
                        "TAGWELL_SETUP_LINK", setupLink,
                        "TAGWELL_PLUGIN_JAR", plugin.toString()));
        Output run = Output.of(playwright, Duration.ofMinutes(8));
        System.out.println(run.out());
        assertThat(run.exitCode()).withFailMessage(run.out() + run.err()).isZero();
    }
}
