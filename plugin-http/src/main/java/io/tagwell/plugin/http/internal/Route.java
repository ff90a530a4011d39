package io.tagwell.plugin.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.Url;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Turns one subscription's rows into requests. */
final class Route {
    /** A row, written out. */
    record Part(int index, Position position, byte[] bytes) {}

    /** Rows that may share a request. */
    record Parcel(Url url, List<Part> parts) {}

    private final Url base;
    private final Keys.Method method;
    private final Keys.BodyFormat format;
    private final @Nullable LineProtocol lines;
    private final boolean oneByOne;
    private final boolean gzip;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Route(Settings destination, Subscription subscription) {
        Settings own = subscription.settings();
        boolean document = subscription.raw() || subscription.mode() == Mode.TYPE_DESCRIPTION;
        base = Url.parse(destination.get(Keys.BASE_URL));
        method = own.get(Keys.METHOD);
        format = document ? Keys.BodyFormat.JSON : own.get(Keys.BODY_FORMAT);
        lines = format == Keys.BodyFormat.INFLUX_LINE_PROTOCOL ? new LineProtocol(own) : null;
        oneByOne = document || own.get(Keys.BATCH_MODE) == Keys.BatchMode.PER_ROW;
        gzip = destination.get(Keys.GZIP);
        headers.put(
                "Content-Type",
                switch (format) {
                    case JSON -> subscription.raw() ? "application/octet-stream" : "application/json";
                    case JSON_LINES -> "application/x-ndjson";
                    case INFLUX_LINE_PROTOCOL -> "text/plain; charset=utf-8";
                });
        headers.putAll(destination.get(Keys.HEADERS));
        headers.putAll(own.get(Keys.HEADERS));
        if (gzip) {
            headers.put("Content-Encoding", "gzip");
        }
    }

    String method() {
        return method.name();
    }

    Map<String, String> headers() {
        return headers;
    }

    /** The batch's rows by address, each address in the order of its first row. Rows that cannot be written are rejected. */
    List<Parcel> pack(Batch batch, DestinationContext context, List<Rejection> rejections) {
        List<Parcel> parcels = new ArrayList<>();
        Map<String, Parcel> byPath = new HashMap<>();
        for (int index = 0; index < batch.size(); index++) {
            Row row = batch.row(index);
            try {
                String path = row.address(Keys.PATH);
                Parcel parcel = oneByOne ? null : byPath.get(path);
                if (parcel == null) {
                    parcel = new Parcel(
                            lines == null ? base.with(path) : LineProtocol.withPrecision(base.with(path)),
                            new ArrayList<>());
                    byPath.put(path, parcel);
                    parcels.add(parcel);
                }
                byte[] bytes = lines == null
                        ? context.json(row)
                        : lines.line(
                                        row,
                                        LineProtocol.nanosPerUnit(parcel.url()).orElse(1L))
                                .getBytes(UTF_8);
                if (lines == null || bytes.length > 0) {
                    parcel.parts().add(new Part(index, row.position(), bytes));
                }
            } catch (IllegalArgumentException | ArithmeticException unwritable) {
                rejections.add(new Rejection(index, "The row cannot be written: " + unwritable.getMessage()));
            }
        }
        return parcels;
    }

    byte[] body(List<Part> parts) throws IOException {
        boolean array = format == Keys.BodyFormat.JSON && !oneByOne;
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = gzip ? new GZIPOutputStream(body) : body) {
            for (int i = 0; i < parts.size(); i++) {
                if (array) {
                    out.write(i == 0 ? '[' : ',');
                }
                out.write(parts.get(i).bytes());
                if (format == Keys.BodyFormat.JSON_LINES) {
                    out.write('\n');
                }
            }
            if (array) {
                out.write(']');
            }
        }
        return body.toByteArray();
    }
}
