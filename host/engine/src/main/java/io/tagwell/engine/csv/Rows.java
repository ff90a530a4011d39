package io.tagwell.engine.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows, without the empty ones. */
final class Rows implements Closeable {
    static final String TOO_WIDE = "the limit is 32,768 columns.";

    private static final int MAX_CELLS = 32_768;

    /** Room for the largest value that a message can hold, in Base64, where the heap allows. */
    private static final long MAX_ROW_CHARS =
            Math.min(24_000_000, Runtime.getRuntime().maxMemory() / 24);

    private static final CsvFactory CSV = CsvFactory.builder()
            .enable(CsvParser.Feature.TRIM_SPACES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** @param line on which it starts, from 1 */
    record Row(long line, List<String> cells) {
        /** Empty past the row's end. */
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        /** Without the empty cells at its end. */
        int width() {
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isEmpty()) {
                width--;
            }
            return width;
        }
    }

    private final CsvParser parser;
    private long line = 1;
    private long rowChars;

    Rows(TextFile file, char separator) throws IOException {
        parser = CSV.createParser(new BoundedRows(file.open()));
        parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    }

    /** Null at the end. */
    @Nullable
    Row next() throws IOException {
        try {
            while (parser.nextToken() == JsonToken.START_ARRAY) {
                Row row = readRow();
                if (row.width() > 0) {
                    return row;
                }
            }
            return null;
        } catch (JsonProcessingException e) {
            throw new BadFileException(
                    line,
                    "a cell's quote is not closed, or is followed by more than a separator. Double a quote"
                            + " that belongs to the text.");
        }
    }

    private Row readRow() throws IOException {
        line = parser.currentLocation().getLineNr();
        rowChars = 0;
        List<String> cells = new ArrayList<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
            if (cells.size() == MAX_CELLS) {
                throw new BadFileException(line, TOO_WIDE);
            }
            String cell = parser.getText();
            cells.add(CellText.isGuarded(cell) ? cell : cell.strip());
        }
        return new Row(line, cells);
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    /** Stops a quote that is never closed from taking the rest of the file into memory. */
    private final class BoundedRows extends FilterReader {
        BoundedRows(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            if (rowChars > MAX_ROW_CHARS) {
                throw new BadFileException(
                        line,
                        String.format(
                                Locale.ROOT, "the limit is %,d characters a row. Is a quote open?", MAX_ROW_CHARS));
            }
            int count = super.read(into, offset, length);
            rowChars += count;
            return count;
        }
    }
}
