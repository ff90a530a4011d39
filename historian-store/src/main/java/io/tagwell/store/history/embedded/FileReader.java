package io.tagwell.store.history.embedded;

import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.file.DamagedFileException;
import io.tagwell.store.history.file.Footer;
import io.tagwell.store.history.file.ParquetFooter;
import io.tagwell.store.history.file.RowGroup;
import io.tagwell.store.history.file.RowGroupReader;
import io.tagwell.store.history.file.Samples;
import io.tagwell.store.history.file.Selection;
import io.tagwell.store.history.file.Summaries;
import io.tagwell.store.history.file.SummaryBlock;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Reads the parts of pinned files, caches the small ones, and has a damaged file set aside. Thread-safe. */
final class FileReader {
    private static final int CACHED_FOOTER_ENTRIES = 16_384;
    private static final int SUMMARY_BYTES = 160;

    private record BlockKey(StoredFile file, long offset) {}

    private interface Step<T> {
        T from(ReadableFile file) throws IOException;
    }

    private final SealedFolder folder;
    private final Lru<StoredFile, Footer> footers = new Lru<>(
            CACHED_FOOTER_ENTRIES,
            footer -> footer.groups().size() + footer.blocks().size());
    private final Lru<BlockKey, Summaries> blocks;

    FileReader(SealedFolder folder, long summaryCacheBytes) {
        this.folder = folder;
        blocks = new Lru<>(summaryCacheBytes / SUMMARY_BYTES, Summaries::size);
    }

    Footer footer(StoredFile file) throws IOException {
        Footer footer = footers.get(file);
        if (footer == null) {
            footer = read(file, in -> ParquetFooter.read(in, file.sealed().content()));
            footers.put(file, footer);
        }
        return footer;
    }

    Samples rows(StoredFile file, RowGroup group, Selection wanted) throws IOException {
        return read(file, in -> new RowGroupReader(in, group).read(wanted));
    }

    /** For each series that has wanted rows, how many and at what times. */
    List<Expiring> census(StoredFile file, RowGroup group, Selection wanted) throws IOException {
        return read(file, in -> new RowGroupReader(in, group).census(wanted));
    }

    Summaries summaries(StoredFile file, SummaryBlock block) throws IOException {
        BlockKey key = new BlockKey(file, block.offset());
        Summaries summaries = blocks.get(key);
        if (summaries == null) {
            summaries = summariesOnce(file, block);
            blocks.put(key, summaries);
        }
        return summaries;
    }

    /** For a pass over a whole file, which should not push what trends use out of the cache. */
    Summaries summariesOnce(StoredFile file, SummaryBlock block) throws IOException {
        return read(file, in -> Summaries.read(in, block));
    }

    /** Opens the file for each step, so that a read across thousands of files holds none open. */
    private <T> T read(StoredFile file, Step<T> step) throws IOException {
        if (folder.isClosing()) {
            throw new InterruptedIOException("History is closed");
        }
        try (ReadableFile in = file.open()) {
            return step.from(in);
        } catch (DamagedFileException e) {
            throw folder.setAside(file, "is damaged (" + e.getMessage() + ")", e);
        } catch (NoSuchFileException e) {
            throw folder.setAside(file, "is missing or damaged", e);
        }
    }
}
