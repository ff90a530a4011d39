package io.tagwell.rest.resource;

import io.tagwell.engine.transfer.Export;
import io.tagwell.rest.http.ProblemException;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.eclipse.jetty.io.EofException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replies of {@code GET /api/history} that are tables. */
public final class Exports {
    static final String CSV_TYPE = "text/csv";
    static final String ARROW_TYPE = "application/vnd.apache.arrow.stream";
    static final String PARQUET_TYPE = "application/vnd.apache.parquet";

    private static final Logger LOG = LoggerFactory.getLogger(Exports.class);
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final int MAX_NAME_CHARS = 80;
    private static final int MAX_WARNING_CHARS = 1000;

    /** What the reply is. Where a request accepts several alike, the first wins. */
    public enum Format {
        JSON(MediaType.APPLICATION_JSON, "json"),
        CSV(CSV_TYPE, "csv"),
        ARROW(ARROW_TYPE, "arrows"),
        PARQUET(PARQUET_TYPE, "parquet");

        private final String mediaType;
        private final String extension;

        Format(String mediaType, String extension) {
            this.mediaType = mediaType;
            this.extension = extension;
        }

        /** @param accepted with the most wanted first */
        static Format best(List<MediaType> accepted) {
            return accepted.stream()
                    .flatMap(wanted -> Arrays.stream(values())
                            .filter(format -> wanted.isCompatible(MediaType.valueOf(format.mediaType))))
                    .findFirst()
                    .orElse(JSON);
        }
    }

    /** A row for each sample, or for each time. */
    public enum Layout {
        LONG,
        WIDE
    }

    private final Export export;
    private final Format format;
    private final Layout layout;
    private final boolean allVersions;

    Exports(Export export, Format format, @Nullable Layout layout, boolean allVersions) {
        this.export = export;
        this.format = format;
        this.layout = layout == null ? Layout.LONG : layout;
        this.allVersions = allVersions;
        if (layout == Layout.WIDE && allVersions) {
            throw ProblemException.badRequest("A wide table has one row for each time, so all needs the long layout.");
        }
        if (layout == Layout.WIDE) {
            export.obstacleToWide().ifPresent(obstacle -> {
                throw ProblemException.badRequest(obstacle + " Use the long layout.");
            });
        }
    }

    /**
     * @param download the file's name without its extension, if a browser is to save it
     * @param headersOnly for HEAD, to which Jersey would make the whole table and drop it
     */
    Response reply(@Nullable String download, boolean headersOnly, HttpServletResponse connection) {
        StreamingOutput body = out -> {
            try {
                write(out, download != null);
            } catch (EofException e) {
                LOG.debug("The client left before the end of a table", e);
            }
        };
        Response.ResponseBuilder reply = Response.ok(
                        headersOnly ? null : Downloads.wholeOrBroken(connection, body),
                        format == Format.CSV ? CSV_TYPE + ";charset=utf-8" : format.mediaType)
                .header(HttpHeaders.VARY, HttpHeaders.ACCEPT);
        if (download != null) {
            reply.header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + fileName(download) + "\"");
        }
        String warnings = String.join(" ", export.warnings()).replaceAll("[^ -~]", "?");
        if (!warnings.isEmpty()) {
            reply.header("Tagwell-Warning", warnings.substring(0, Math.min(warnings.length(), MAX_WARNING_CHARS)));
        }
        return reply.build();
    }

    private void write(OutputStream out, boolean download) throws IOException {
        if (download && format == Format.CSV) {
            // Excel reads UTF-8 only after it.
            out.write(BYTE_ORDER_MARK);
        }
        Export.Format kind = Export.Format.valueOf(format.name());
        if (layout == Layout.WIDE) {
            export.writeWide(kind, out);
        } else {
            export.writeLong(kind, allVersions, out);
        }
    }

    private String fileName(String wanted) {
        String safe = wanted.replaceAll("[^A-Za-z0-9_]+", "-");
        safe = safe.substring(0, Math.min(safe.length(), MAX_NAME_CHARS)).replaceAll("^-|-$", "");
        return (safe.isEmpty() ? "history" : safe) + "." + format.extension;
    }
}
