package io.tagwell.engine.model.live;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/** The model's part of the state store: each generation's text, and its place in the journal. */
final class ModelStore {
    private static final String PLACES = "model/place/";
    private static final String TEXTS = "model/text/";
    private static final int CHUNK_BYTES = 1 << 20;

    record Placed(Generation generation, long sequence) {}

    private final StateStore state;

    ModelStore(StateStore state) {
        this.state = state;
    }

    private static String key(Generation generation) {
        return generation.world() + "|" + generation.number() + "|";
    }

    List<Placed> places() throws IOException {
        List<Placed> places = new ArrayList<>();
        state.forEach(PLACES, (key, bytes) -> {
            BinaryReader in = new BinaryReader(bytes);
            places.add(new Placed(Generation.read(in), in.varint()));
        });
        return places;
    }

    void savePlaces(List<Placed> places) throws IOException {
        Changes changes = new Changes();
        places.forEach(placed -> changes.put(
                PLACES + key(placed.generation()),
                placed.generation().write().varint(placed.sequence()).toBytes()));
        state.commit(changes);
    }

    void saveText(Generation generation, byte[] text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        byte[] bytes = packed.toByteArray();
        String prefix = TEXTS + key(generation);
        Changes changes = new Changes().deletePrefix(prefix);
        for (int from = 0; from < bytes.length; from += CHUNK_BYTES) {
            changes.put(
                    prefix + from / CHUNK_BYTES,
                    Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + CHUNK_BYTES)));
        }
        state.commit(changes);
    }

    /** Nothing if damage has taken all or part of it. */
    Optional<byte[]> text(Generation generation) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        String prefix = TEXTS + key(generation);
        int chunks = state.keys(prefix).size();
        for (int chunk = 0; chunk < chunks; chunk++) {
            state.get(prefix + chunk).ifPresent(packed::writeBytes);
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            return Optional.of(in.readAllBytes());
        } catch (ZipException | EOFException incomplete) {
            return Optional.empty();
        }
    }

    /** Deletes the texts and places of all other generations. */
    void keepOnly(Stream<Generation> generations) throws IOException {
        Set<String> kept = generations.map(ModelStore::key).collect(Collectors.toSet());
        Changes changes = new Changes();
        for (String prefix : List.of(PLACES, TEXTS)) {
            state.keys(prefix).stream()
                    .filter(key -> !kept.contains(key.substring(prefix.length(), key.lastIndexOf('|') + 1)))
                    .forEach(changes::delete);
        }
        if (!changes.isEmpty()) {
            state.commit(changes);
        }
    }
}
