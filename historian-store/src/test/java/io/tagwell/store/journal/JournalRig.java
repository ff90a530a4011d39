package io.tagwell.store.journal;

import io.tagwell.store.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A journal on a simulated disk, with the steps that its tests share. */
final class JournalRig implements AutoCloseable {
    static final Path FOLDER = Path.of("/journal");

    final List<String> reports = new CopyOnWriteArrayList<>();
    SimulatedDisk disk;
    JournalOptions options;
    CommitHook hook = () -> {};
    Journal<Note> journal;

    JournalRig(long seed, JournalOptions options) {
        this.disk = new SimulatedDisk(seed);
        this.options = options;
    }

    /** With nothing kept in memory, so that every read goes to the disk. */
    static JournalRig withSegments(long bytes) throws IOException {
        return new JournalRig(1, JournalOptions.DEFAULT.withSegmentBytes(bytes).withRecentBytes(0)).open();
    }

    JournalRig open() throws IOException {
        journal = SegmentedJournal.open(disk, FOLDER, Note.CODEC, options, () -> hook.beforeCommit(), reports::add);
        return this;
    }

    void reopen() throws IOException {
        close();
        open();
    }

    void cutPower() throws IOException {
        disk.cutPower();
        close();
        disk = disk.restart();
    }

    CompletableFuture<Long> append(Note note) {
        return append(journal, note);
    }

    static CompletableFuture<Long> append(Journal<Note> journal, Note note) {
        CompletableFuture<Long> result = new CompletableFuture<>();
        journal.append(note, new AppendListener() {
            @Override
            public void stored(long sequence) {
                result.complete(sequence);
            }

            @Override
            public void failed(IOException cause) {
                result.completeExceptionally(cause);
            }
        });
        return result;
    }

    long store(Note note) {
        return append(note).join();
    }

    /** Stores numbered notes from 1 on, each in a commit of its own. */
    List<Note> fill(int count) {
        List<Note> notes =
                IntStream.rangeClosed(1, count).mapToObj(Note::numbered).toList();
        notes.forEach(this::store);
        return notes;
    }

    /** Thins every closed segment. */
    void thin(Thinning<Note> thinning) throws IOException {
        long before;
        long reached = 0;
        do {
            before = reached;
            reached = journal.thin(before, Long.MAX_VALUE, thinning);
        } while (reached > before);
    }

    List<JournalEntry<Note>> entries() throws IOException {
        try (JournalReader<Note> reader = journal.reader(0, key -> true)) {
            return reader.read(Long.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
        }
    }

    List<Note> notes() throws IOException {
        return entries().stream().map(JournalEntry::record).toList();
    }

    List<Path> files(String suffix) throws IOException {
        return disk.list(FOLDER).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    Path segment(int index) throws IOException {
        return files(".log").get(index);
    }

    int offsetOf(Path file, String text) throws IOException {
        return new String(disk.content(file), StandardCharsets.ISO_8859_1).indexOf(text);
    }

    @Override
    public void close() throws IOException {
        if (journal != null) {
            journal.close();
        }
    }
}
