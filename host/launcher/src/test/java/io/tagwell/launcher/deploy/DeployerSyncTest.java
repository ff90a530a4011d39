package io.tagwell.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.launcher.fixture.TestJar;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The deployer's files bypass the file layer, so no imitated power cut would show a missing sync. */
class DeployerSyncTest {
    @Test
    void eachFileIsSyncedBeforeItGetsItsNameAndEachFolderAfterwards(@TempDir Path root) throws Exception {
        Path dump = root.resolve("syncs.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
            recording.start();
            try (DeployerRig rig = new DeployerRig(root)) {
                rig.deployer.upload(new ByteArrayInputStream(
                        TestJar.plugin("other", "1.0.0").bytes()));
                rig.deployer.stop("other");
                rig.deployer.start("other");
                rig.deployer.delete("other");
            }
            recording.dump(dump);
        }

        assertThat(RecordingFile.readAllEvents(dump).stream()
                        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                        .map(event -> Path.of(event.getString("path")))
                        .filter(path -> path.startsWith(root))
                        .map(path -> "/" + root.relativize(path).toString().replaceFirst("[0-9a-f-]{36}", "*")))
                .containsSubsequence(
                        "/",
                        "/state",
                        "/deploy/.upload",
                        "/deploy",
                        "/state/incoming/*.jar",
                        "/state/accepted",
                        "/state/stopped/other",
                        "/state/stopped",
                        "/state/stopped",
                        "/deploy",
                        "/state/accepted");
    }
}
