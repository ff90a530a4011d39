package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.FileStream;
import io.tagwell.store.history.HistoryBackup;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** A backup whose parts are the files themselves. Written to an empty folder under their names, they are that history. */
record PinnedBackup(Pinned files) implements HistoryBackup {
    @Override
    public long sealedThrough() {
        return files.sealedThrough();
    }

    @Override
    public List<Part> parts() {
        return Stream.<Part>concat(
                        files.all().stream().map(FilePart::new), Stream.of(new Mark(FolderScan.MARK + sealedThrough())))
                .toList();
    }

    @Override
    public void close() {
        files.close();
    }

    private record Mark(String name) implements Part {
        @Override
        public InputStream open() {
            return InputStream.nullInputStream();
        }
    }

    private record FilePart(StoredFile file) implements Part {
        @Override
        public String name() {
            return file.sealed().name();
        }

        @Override
        public InputStream open() throws IOException {
            return new FileStream(file.open(), Long.MAX_VALUE);
        }
    }
}
