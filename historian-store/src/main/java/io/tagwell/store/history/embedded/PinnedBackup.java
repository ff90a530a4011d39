package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.history.HistoryBackup;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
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
            return new Content(file.open());
        }
    }

    private static final class Content extends InputStream {
        private final ReadableFile file;
        private long position;

        Content(ReadableFile file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = file.read(position, ByteBuffer.wrap(into, offset, length));
            position += count;
            return count == 0 && length > 0 ? -1 : count;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
