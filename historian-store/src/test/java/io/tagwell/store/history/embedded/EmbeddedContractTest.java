package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryBackup;
import io.tagwell.store.history.HistoryContract;
import io.tagwell.store.history.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

class EmbeddedContractTest extends HistoryContract {
    private final SimulatedDisk disk = new SimulatedDisk(1);

    @Override
    protected History open() throws IOException {
        return open(Path.of("/history"));
    }

    private History open(Path folder) throws IOException {
        return EmbeddedHistory.open(disk, folder, Sample.NAMES, new HistoryOptions(64 << 10), report -> {});
    }

    @Override
    protected History restore(HistoryBackup backup) throws IOException {
        Path folder = Path.of("/restored");
        disk.createDirectories(folder);
        for (Snapshot.Part part : backup.parts()) {
            try (InputStream in = part.open()) {
                disk.replace(folder.resolve(part.name()), in.readAllBytes());
            }
        }
        return open(folder);
    }
}
