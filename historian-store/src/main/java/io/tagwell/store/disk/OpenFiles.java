package io.tagwell.store.disk;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A snapshot of files that only grow, or are replaced whole. Holding them open keeps them, and hinders nobody. */
public final class OpenFiles implements Snapshot {
    private record Held(String name, InputStream open) implements Part {}

    private final List<Held> held = new ArrayList<>();

    /** Takes over the file, of which this many bytes count. */
    public void add(String name, ReadableFile file, long length) {
        held.add(new Held(name, new FileStream(file, length)));
    }

    /** Takes over the file, as long as it is now. */
    public void add(String name, ReadableFile file) throws IOException {
        try {
            add(name, file, file.size());
        } catch (IOException e) {
            try (file) {
                throw e;
            }
        }
    }

    public void add(String name, byte[] content) {
        held.add(new Held(name, new ByteArrayInputStream(content)));
    }

    @Override
    public List<Part> parts() {
        return List.copyOf(held);
    }

    @Override
    public void close() throws IOException {
        for (Held part : held) {
            part.open().close();
        }
    }
}
