package io.tagwell.engine.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.table.Column;
import io.tagwell.store.table.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes RFC 4180 in UTF-8. Each cell shows its own type, as {@link CellText} has it, whatever its column's is. */
public final class CsvTable implements TableWriter {
    private static final int BUFFER_CHARS = 1 << 15;
    private static final int MAX_KNOWN_TEXTS = 4096;
    private static final int MAX_KNOWN_CHARS = 256;

    private final List<Column> columns;
    private final OutputStream out;
    private final StringBuilder buffer = new StringBuilder();
    private final Value[] row;

    /** Each column's last value and its cell, since times, names and qualities repeat. */
    private final Value[] last;

    private final String[] lastCells;

    /** The cells of recent texts, since the names of many series take turns. */
    private final Map<Value, String> knownTexts = new HashMap<>();

    public CsvTable(List<Column> columns, OutputStream out) throws IOException {
        this.columns = columns;
        this.out = out;
        row = new Value[columns.size()];
        Arrays.fill(row, Value.NULL);
        last = row.clone();
        lastCells = new String[row.length];
        Arrays.fill(lastCells, "");
        for (int i = 0; i < row.length; i++) {
            append(i, quoted(CellText.guard(columns.get(i).name())));
        }
    }

    @Override
    public void set(int column, Value value) {
        row[column] = value;
    }

    @Override
    public void endRow() throws IOException {
        for (int i = 0; i < row.length; i++) {
            if (!row[i].equals(last[i])) {
                last[i] = row[i];
                lastCells[i] = columns.get(i).type() == Column.Type.TIME
                        ? Micros.toInstant(row[i].asLong()).toString()
                        : cell(row[i]);
            }
            append(i, lastCells[i]);
            row[i] = Value.NULL;
        }
    }

    private String cell(Value value) {
        if (value.type() != ValueType.TEXT || value.weight() > MAX_KNOWN_CHARS) {
            return quoted(CellText.write(value));
        }
        if (knownTexts.size() == MAX_KNOWN_TEXTS) {
            knownTexts.clear();
        }
        return knownTexts.computeIfAbsent(value, text -> quoted(CellText.write(text)));
    }

    private void append(int column, String cell) throws IOException {
        buffer.append(cell).append(column == row.length - 1 ? "\r\n" : ",");
        if (buffer.length() >= BUFFER_CHARS) {
            finish();
        }
    }

    /** Also where a reader might split the cell at another separator, or trim it. */
    private static String quoted(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            char next = cell.charAt(i);
            if (next < ' ' || next == '"' || next == ',' || next == ';' || (next == ' ' && i == cell.length() - 1)) {
                return '"' + cell.replace("\"", "\"\"") + '"';
            }
        }
        return cell;
    }

    @Override
    public void finish() throws IOException {
        out.write(buffer.toString().getBytes(UTF_8));
        buffer.setLength(0);
    }
}
