package io.tagwell.engine.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2 bypasses the file layer, so no imitated power cut would show a missing sync. */
class CatalogSyncTest {
    @Test
    void aChangeOfAccessIsWrittenAndSyncedBeforeItReturns(@TempDir Path home) throws IOException {
        Path dump = home.resolve("syncs.jfr");
        String database = home.resolve("data/catalog/access.mv.db").toString();
        try (AccessRig rig = new AccessRig(home);
                Recording recording = new Recording()) {
            rig.add("first", null);
            recording.enable("jdk.FileWrite").withThreshold(Duration.ZERO);
            recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
            recording.start();
            rig.add("second", null);
            recording.dump(dump);
        }

        assertThat(RecordingFile.readAllEvents(dump).stream()
                        .filter(event -> database.equals(event.getString("path")))
                        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                        .map(event -> event.getEventType().getName()))
                .containsSubsequence("jdk.FileWrite", "jdk.FileForce");
    }
}
