package io.tagwell.engine.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.stream.Stream;

/** A file's text, which can be read many times. Bytes that do not fit the encoding are an error, never guessed at. */
record TextFile(CsvFile.Bytes bytes, Charset encoding) {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final char REPLACEMENT = '\uFFFD';

    static TextFile of(CsvFile.Bytes bytes, Charset stated) throws IOException {
        String start;
        try (InputStream in = bytes.open()) {
            start = new String(in.readNBytes(5), ISO_8859_1);
        }
        if (Stream.of("PK\3\4", "\320\317\21\340", "\37\213", "PAR1\25", "\377\377\377\377")
                .anyMatch(start::startsWith)) {
            throw new BadFileException("The file is a workbook, an archive or another binary file. Save it as CSV.");
        }
        if (start.startsWith("\377\376") || start.startsWith("\376\377")) {
            return new TextFile(bytes, UTF_16);
        }
        return new TextFile(bytes, start.startsWith("\357\273\277") ? UTF_8 : stated);
    }

    Reader open() throws IOException {
        PushbackReader text = new PushbackReader(new InputStreamReader(bytes.open(), encoding.newDecoder()));
        try {
            int first = text.read();
            if (first >= 0 && first != BYTE_ORDER_MARK) {
                text.unread(first);
            }
            return text;
        } catch (IOException e) {
            try (text) {
                throw e;
            }
        }
    }

    /** The decoder reads ahead, so the line takes a second look. */
    BadFileException wrongEncoding() throws IOException {
        try (LineNumberReader lines = new LineNumberReader(new InputStreamReader(bytes.open(), encoding))) {
            int next = lines.read();
            while (next >= 0 && next != REPLACEMENT) {
                next = lines.read();
            }
            return new BadFileException(
                    lines.getLineNumber() + 1L,
                    "the text is not " + encoding.name() + ". Give its encoding with --encoding:"
                            + " Windows in western Europe and America writes windows-1252.");
        }
    }
}
